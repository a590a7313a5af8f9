/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload in two runs, matched by the names of its threads and judged name by name. */
#ifndef ADVISE_WORKLOAD_DIFF_H
#define ADVISE_WORKLOAD_DIFF_H

#include "model/diff.h"

/* Both of @diff's reports must have a workload. */
struct workload_diff *workload_diff_new(const struct diff *diff, const struct compared_run *before,
					const struct compared_run *after);
void workload_diff_free(struct workload_diff *workload);

/* Of those that give the leading harm its outcome, the one that suffered most; or NULL. */
const struct name_diff *workload_diff_leading_name(const struct diff *diff);

#endif
