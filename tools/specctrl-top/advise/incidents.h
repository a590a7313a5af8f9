/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A run is noisy if any second of it was. Each step says who hurt whom, and the second that holds
 * the step decides whether that counts. The report on the whole run then takes the incidents in.
 */
#ifndef ADVISE_INCIDENTS_H
#define ADVISE_INCIDENTS_H

#include "model/history.h"

/* Samples are taken a little early or late, and two steps of half a second are still a second. */
#define SHORTEST_SECOND_NS (0.9 * NSEC_PER_SEC)

struct judged_step {
	const struct report *report;
	struct moment from, to;
};

/* Adds the incidents of the second that ends with @step. @before has no report after a gap. */
void incidents_add_step(struct history *history, struct judged_step before,
			struct judged_step step);

/* A job that came and went has waited behind its victim too, which is no incident. */
void incidents_drop_culprits(struct history *history, const struct workload_time *workload);

#endif
