/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * This and Kbuild hold the differences between the kernels that we build for. Vendors backport
 * freely, so the tests are for features; only UEK is known by the name of its release.
 */
#ifndef SPECCTRL_COMPAT_H
#define SPECCTRL_COMPAT_H

#include <linux/context_tracking.h>
#include <linux/cpuidle.h>
#include <linux/rcupdate.h>

#include <asm/cpufeature.h>
#include <asm/msr.h>
#include <asm/nospec-branch.h>
#include <asm/processor.h>
#include <asm/smp.h>

/* Newer kernels have moved cpuid_ecx() out of asm/processor.h. */
#ifdef HAVE_cpuid_ecx
#include <asm/cpuid/api.h>
#endif

/* dkms.conf passes over the kernels that fail these tests. */
#ifndef X86_FEATURE_KERNEL_IBRS
#error "This kernel predates the Retbleed fixes of July 2022 and has no SPEC_CTRL cache: update it"
#endif
#ifndef CPUIDLE_FLAG_RCU_IDLE
#error "This kernel's cpuidle is older than that of Linux 5.10 and RHEL 8.6: use the tool alone"
#endif
#if !defined(CONFIG_CPU_IDLE) || !defined(CONFIG_KALLSYMS) || !defined(CONFIG_TRACING)
#error "The modules need a kernel with CONFIG_CPU_IDLE, CONFIG_KALLSYMS and CONFIG_TRACING"
#endif

#ifndef native_wrmsrq
#define native_wrmsrq native_wrmsrl
#endif
#ifndef rdmsrq
#define rdmsrq rdmsrl
#endif

#ifdef HAVE_smp_num_siblings
#define __max_threads_per_core smp_num_siblings
#endif

/*
 * The old name does not say whether __mwait() clears the buffers too: SUSE's does not. A second
 * VERW is harmless, so we call the function on every kernel.
 */
#ifndef HAVE_x86_idle_clear_cpu_buffers
#define x86_idle_clear_cpu_buffers mds_idle_clear_cpu_buffers
#endif

#if !defined(HAVE_ct_cpuidle_enter) && defined(HAVE_ct_idle_enter)
#define ct_cpuidle_enter ct_idle_enter
#define ct_cpuidle_exit	 ct_idle_exit
#elif !defined(HAVE_ct_cpuidle_enter)
#define ct_cpuidle_enter rcu_idle_enter
#define ct_cpuidle_exit	 rcu_idle_exit
#endif

#ifndef __flatten
#define __flatten __attribute__((__flatten__))
#endif

static inline bool autoibrs_enabled(void)
{
	u64 efer = 0;

#ifdef EFER_AUTOIBRS
	rdmsrq(MSR_EFER, efer);
	efer &= EFER_AUTOIBRS;
#endif
	return efer;
}

/* Kbuild finds out whether a vendor has added idle code that clears IBRS. */
#define VENDOR_IDLE_NONE   0
#define VENDOR_IDLE_RHEL   1 /* the MWAIT patch of RHEL 8.10 and 9.4 */
#define VENDOR_IDLE_UNREAD 2 /* any other, such as that of Oracle's UEK */
#ifndef VENDOR_IDLE
#define VENDOR_IDLE VENDOR_IDLE_NONE
#endif

#endif
