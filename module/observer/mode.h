/* SPDX-License-Identifier: GPL-2.0-only */
/* The Spectre v2 mitigation that the kernel chose at boot, as far as it concerns IBRS. */
#ifndef SPECCTRL_MODE_H
#define SPECCTRL_MODE_H

#include "../idle_model.h"

struct mode {
	const char *name;
	const char *meaning;
};

extern const struct mode *mode;

void mode_detect(void);

static inline bool has_spec_ctrl(void)
{
	return boot_cpu_has(X86_FEATURE_MSR_SPEC_CTRL);
}

#endif
