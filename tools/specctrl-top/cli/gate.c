// SPDX-License-Identifier: GPL-2.0-only
#include "cli/gate.h"

enum check_status gate_status(const struct options *options, const struct report *report)
{
	if (!options->fail_on_noisy)
		return STATUS_OK;
	if (report->headline.noisy == YES)
		return STATUS_CRITICAL;
	/* The CPUs' own times cannot show that no thread stalled. */
	return report->workload && report->headline.noisy == NO ? STATUS_OK : STATUS_UNKNOWN;
}
