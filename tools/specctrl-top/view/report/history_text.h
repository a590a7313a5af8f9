/* SPDX-License-Identifier: GPL-2.0-only */
/* The history of a long run, in words. */
#ifndef VIEW_REPORT_HISTORY_TEXT_H
#define VIEW_REPORT_HISTORY_TEXT_H

#include "model/history.h"
#include "view/report/explain.h"

/* A verdict's name, or "sharing". */
const char *episode_name(const struct episode *episode);

/* "03:10:00", with the date where the run passes midnight. */
const char *history_clock(const struct history *history, struct moment moment);

/* "dma-latency none -> 2 us" */
const char *say_change(const struct setting_change *change);

/* What the averages of @report hide, as sentences to follow its summary; or NULL. */
const char *history_summary(const struct report *report);

/* That a report is of a part of its recording, or that some of that is lost; or NULL. */
const char *history_part_note(const struct report *report);
const char *history_loss_note(const struct report *report);

/* Tells the @most longest episodes of each verdict, and as many other changes. */
void explain_history(const struct history *history, int most, struct reader *reader);

/* "db (pid 812) waited for a CPU for up to 90% of the time, behind gzip (pid 901), from ..." */
const char *history_incident_text(const struct history *history, const struct episode *episode);

#endif
