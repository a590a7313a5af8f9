/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the kernels that we build for, from 5.10 on. Vendors backport
 * freely, so each test is for a feature, never for a version.
 */
#ifndef SPECCTRL_COMPAT_H
#define SPECCTRL_COMPAT_H

#include <linux/string.h>
#include <linux/utsname.h>
#include <linux/version.h>

#include <asm/cpufeature.h>
#include <asm/msr.h>
#include <asm/nospec-branch.h>
#include <asm/processor.h>
#include <asm/smp.h>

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
