/* SPDX-License-Identifier: GPL-2.0-only */
/* The limits on latency that tuned's cpu plugin sets for a profile. */
#ifndef PROBE_TUNED_CPU_PLUGIN_H
#define PROBE_TUNED_CPU_PLUGIN_H

#include "probe/tuned/profile.h"

/* The settings of tuned-main.conf that bear on them. */
struct daemon_settings {
	enum answer dynamic_tuning;
	long default_priority;
};

/* Sets the machine's tuned_limit_us, and any CPU's limit that a saved machine has no file for. */
void cpu_plugin_apply(struct machine *machine, const struct profile *profile,
		      const struct daemon_settings *settings);

#endif
