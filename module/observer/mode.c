// SPDX-License-Identifier: GPL-2.0-only
/* The kernel does not export its mitigation mode, so we tell the mode from its effects. */
#include <linux/percpu.h>

#include "mode.h"

enum {
	IBRS,
	FORCED_IBRS,
	EIBRS,
	AUTOIBRS,
	NONE
};

static const struct mode modes[] = {
	[IBRS] = { "ibrs", "legacy IBRS: while one thread holds it, its siblings run slower" },
	[FORCED_IBRS] = { "ibrs", "legacy IBRS by request, which this processor does not need" },
	[EIBRS] = { "eibrs", "enhanced IBRS: always on, and harmless to siblings" },
	[AUTOIBRS] = { "autoibrs", "automatic IBRS: the bit stays off" },
	[NONE] = { "none", "the kernel does not use IBRS: the bit should be off" },
};

const struct mode *mode;

/* The slowdown is known only on Intel processors without enhanced IBRS. */
static bool __init ibrs_slows_siblings(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL &&
	       !boot_cpu_has(X86_FEATURE_IBRS_ENHANCED);
}

void __init mode_detect(void)
{
	if (legacy_ibrs())
		mode = &modes[ibrs_slows_siblings() ? IBRS : FORCED_IBRS];
	else if (autoibrs_enabled())
		mode = &modes[AUTOIBRS];
	else if (this_cpu_read(x86_spec_ctrl_current) & SPEC_CTRL_IBRS)
		mode = &modes[EIBRS];
	else
		mode = &modes[NONE];
}
