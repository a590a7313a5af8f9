// SPDX-License-Identifier: GPL-2.0-only
#include "model/measurement.h"

const char *const vary_ids[NR_VARIES] = {
	[VARY_IBRS] = "ibrs",
	[VARY_SIBLING] = "sibling",
	[VARY_POLL] = "poll",
	[VARY_SSBD] = "ssbd",
};
