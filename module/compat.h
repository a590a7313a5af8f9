/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the kernels that we build for, from 5.10 on. Vendors backport
 * freely, so each test is for a feature, never for a version.
 */
#ifndef SPECCTRL_COMPAT_H
#define SPECCTRL_COMPAT_H

#include <linux/context_tracking.h>
#include <linux/cpuidle.h>
#include <linux/rcupdate.h>
#include <linux/string.h>
#include <linux/utsname.h>
#include <linux/version.h>

#include <asm/cpufeature.h>
#include <asm/msr.h>
#include <asm/nospec-branch.h>
#include <asm/processor.h>
#include <asm/smp.h>

/* It has moved there from asm/processor.h. */
#ifdef HAVE_cpuid_ecx
#include <asm/cpuid/api.h>
#endif

#ifndef X86_FEATURE_KERNEL_IBRS
#error "This kernel predates the Retbleed fixes of July 2022 and has no SPEC_CTRL cache: update it"
#endif

#ifndef native_wrmsrq
#define native_wrmsrq native_wrmsrl
#define rdmsrq	      rdmsrl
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

/* These two clear IBRS in idle code of their own, which no name or flag gives away. */
static inline bool kernel_is_rhel(void)
{
#ifdef RHEL_MAJOR
	return true;
#else
	return false;
#endif
}

static inline bool kernel_is_uek(void)
{
	return strstr(init_utsname()->release, "uek");
}

#endif
