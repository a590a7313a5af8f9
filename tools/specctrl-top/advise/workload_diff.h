/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload in two runs, matched by the names of its threads and judged name by name. */
#ifndef ADVISE_WORKLOAD_DIFF_H
#define ADVISE_WORKLOAD_DIFF_H

#include "model/diff.h"

/* Both of @diff's reports must have a workload. */
struct workload_diff *workload_diff_new(const struct diff *diff);
void workload_diff_free(struct workload_diff *workload);

#endif
