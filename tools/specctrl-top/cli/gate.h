/* SPDX-License-Identifier: GPL-2.0-only */
/* --fail-on noisy: an exit status by which CI can throw out a run that was disturbed. */
#ifndef CLI_GATE_H
#define CLI_GATE_H

#include "run/options.h"

/* These are the statuses of a monitoring plugin. */
enum check_status {
	STATUS_OK,
	STATUS_WARNING,
	STATUS_CRITICAL,
	STATUS_UNKNOWN,
};

/* Returns STATUS_OK unless the option was given, and @report is not known to be quiet. */
enum check_status gate_status(const struct options *options, const struct report *report);

#endif
