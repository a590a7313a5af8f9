/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a workload has the neighbours that it has, and whether it still does. */
#ifndef ADVISE_FIXES_CAUSES_H
#define ADVISE_FIXES_CAUSES_H

#include "advise/fixes/layout.h"

/* Whether the last sample shows that the culprits, the victims or the budget have gone. */
bool contention_is_over(const struct layout *layout);

/* Returns a mask. */
unsigned int contention_causes(const struct layout *layout);

#endif
