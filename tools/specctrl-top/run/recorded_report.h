/* SPDX-License-Identifier: GPL-2.0-only */
/* One report on a recording, or on the stretch of it that --from and --to choose. */
#ifndef RUN_RECORDED_REPORT_H
#define RUN_RECORDED_REPORT_H

#include "run/options.h"

struct report *recorded_report(const struct options *options);

#endif
