/* SPDX-License-Identifier: GPL-2.0-only */
/* One report on a recording, or on the range of it that --from and --to choose. */
#ifndef RUN_RECORDED_REPORT_H
#define RUN_RECORDED_REPORT_H

#include "run/feed.h"

/* Judges all that is left of @recorded. run/whole_run.h says what @by_minute means. */
struct report *recorded_feed_report(struct recorded_feed *recorded, bool by_minute);

struct report *recorded_report(const struct options *options);

#endif
