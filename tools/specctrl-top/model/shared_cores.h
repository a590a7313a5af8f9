/* SPDX-License-Identifier: GPL-2.0-only */
/* Which cores were shared, by the CPUs' own times. That needs no workload. */
#ifndef MODEL_SHARED_CORES_H
#define MODEL_SHARED_CORES_H

#include "model/report.h"

/* Whether legacy IBRS can matter. If not, the views lead with sharing, and hide IBRS. */
static inline bool ibrs_is_in_play(const struct report *report)
{
	return report->verdict != VERDICT_CLEAR || mode_idles_in_legacy_ibrs(report->machine->mode);
}

/* Whether a CPU was busy beside a sibling that ran or polled, for long enough to matter. */
enum answer cpu_is_shared(const struct report *report, int cpu);

/* Whether any that is being judged was. A hypervisor may hide the real siblings. */
enum answer any_core_is_shared(const struct report *report);

struct shared_cores {
	int count;
	int cpu, sibling; /* of the worst */
	struct span ns;
};

struct shared_cores find_shared_cores(const struct report *report, bool with_polling);

#endif
