// SPDX-License-Identifier: GPL-2.0-only
/* The kernel exports no mitigation mode, so tell it from its effects. */
#include <linux/percpu.h>

#include "mode.h"

enum {
	IBRS,
	EIBRS,
	AUTOIBRS,
	NONE
};

static const struct mode modes[] = {
	[IBRS] = { "ibrs", "legacy IBRS: while one thread holds it, its siblings run slower" },
	[EIBRS] = { "eibrs", "enhanced IBRS: always on, and harmless to siblings" },
	[AUTOIBRS] = { "autoibrs", "automatic IBRS: the bit stays off" },
	[NONE] = { "none", "the kernel does not use IBRS: the bit should be off" },
};

const struct mode *mode;

void __init mode_detect(void)
{
	if (legacy_ibrs())
		mode = &modes[IBRS];
	else if (autoibrs_enabled())
		mode = &modes[AUTOIBRS];
	else if (this_cpu_read(x86_spec_ctrl_current) & SPEC_CTRL_IBRS)
		mode = &modes[EIBRS];
	else
		mode = &modes[NONE];
}
