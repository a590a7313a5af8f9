/* SPDX-License-Identifier: GPL-2.0-only */
/* Names that the user may have meant, where --comm matches nothing. */
#ifndef MODEL_NEAR_NAMES_H
#define MODEL_NEAR_NAMES_H

#include "model/selectors.h"
#include "model/workload.h"

/* Adds @comm to the workload's near names if it is like one of --comm's, and there is room. */
void near_names_consider(struct workload_time *workload, const struct workload_selectors *selectors,
			 const char *comm);

#endif
