// SPDX-License-Identifier: GPL-2.0-only
/* Turns SSBD on or off for this thread, from which the loop or the command inherits it. */
#include <sys/prctl.h>

#include "lib/fail.h"
#include "run/measure/vary.h"

static void prepare(const struct measurement *measurement, const struct machine *machine,
		    const struct options *options)
{
	int state = prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, 0, 0, 0);

	if (state < 0)
		fail(EX_OSERR, "this kernel cannot switch SSBD for a thread: %m");
	if (state == PR_SPEC_NOT_AFFECTED)
		fail(EX_OSERR, "there is nothing to measure: this processor needs no SSBD");
	if (!(state & PR_SPEC_PRCTL))
		fail(EX_OSERR,
		     "SSBD is %s for every thread here; switching it takes a processor that has "
		     "it, and spec_store_bypass_disable=prctl",
		     state & PR_SPEC_DISABLE ? "on" : "off");
	if (state & PR_SPEC_FORCE_DISABLE)
		fail(EX_OSERR, "SSBD is forced on for this process, as a seccomp filter may do; "
			       "run measure outside its container or sandbox");
}

/* The prctl names the speculation, so to disable that is to turn SSBD on. */
static void set(const struct measurement *measurement, enum arm arm)
{
	if (prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS,
		  arm == HELD ? PR_SPEC_DISABLE : PR_SPEC_ENABLE, 0, 0))
		fail(EX_OSERR, "cannot switch SSBD: %m");
}

static void refuse(const struct measurement *measurement, enum arm arm)
{
	fail(EX_OSERR, "the kernel did not turn SSBD %s, though it agreed to",
	     arm == HELD ? "on" : "off");
}

const struct variation vary_ssbd = { prepare, set, refuse };
