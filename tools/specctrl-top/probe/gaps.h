/* SPDX-License-Identifier: GPL-2.0-only */
/* The list of files that were needed and could not be read. */
#ifndef PROBE_GAPS_H
#define PROBE_GAPS_H

#include "model/machine.h"
#include "probe/root.h"

/* Records that the file last read is of no use: because of errno, if @text is NULL. */
void note_gap(struct machine *machine, struct root *root, const char *text);

#endif
