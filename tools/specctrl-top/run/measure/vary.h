/* SPDX-License-Identifier: GPL-2.0-only */
/* The things that measure can vary. These are all the changes that specctrl-top ever makes. */
#ifndef RUN_MEASURE_VARY_H
#define RUN_MEASURE_VARY_H

#include "model/measurement.h"
#include "run/options.h"

struct variation {
	/* Fails if this cannot be varied here, and else sees to it that all is put back at exit. */
	void (*prepare)(const struct measurement *measurement, const struct machine *machine,
			const struct options *options);
	void (*set)(const struct measurement *measurement, enum arm arm);

	/* Fails with the reason why a trial beside an idle sibling did not have what @arm needs. */
	void (*refuse)(const struct measurement *measurement, enum arm arm);
};

extern const struct variation vary_ibrs, vary_sibling, vary_poll, vary_ssbd;

#endif
