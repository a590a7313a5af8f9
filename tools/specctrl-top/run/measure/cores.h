/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses the CPUs that measure measures, and makes sure that their siblings are free. */
#ifndef RUN_MEASURE_CORES_H
#define RUN_MEASURE_CORES_H

#include "model/measurement.h"
#include "run/options.h"

/* Fills in the measurement's CPUs and siblings, or fails with the reason why there are none. */
void cores_choose(struct measurement *measurement, const struct machine *machine,
		  const struct options *options);

/* Fails if a sibling had work of its own in @account, and says how to free it. */
void cores_refuse_busy_sibling(const struct measurement *measurement,
			       const struct account *account);

#endif
