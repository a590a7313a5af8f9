/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a saved report in whatever it was sent in, and the output of commands in that report. */
#ifndef PROBE_SAVED_REPORT_H
#define PROBE_SAVED_REPORT_H

#include "probe/root.h"
#include "probe/saved/layouts.h"

/*
 * Moves @root down to the machine's files, through folders and archives; with none, it stays.
 * Fails with EX_DATAERR if there are several machines, or a report of a kind that we do not read.
 */
void enter_saved_report(struct root *root);

/* As root_read(). A running machine has no such file. */
char *read_saved_output(struct root *root, enum saved_output output);

#endif
