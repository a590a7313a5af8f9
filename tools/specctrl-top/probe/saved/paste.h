/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a machine's files in text that was pasted from a terminal or a mail. */
#ifndef PROBE_SAVED_PASTE_H
#define PROBE_SAVED_PASTE_H

#include "probe/saved/tarball.h"

/* Adds each file that @text stands in for to @tarball. */
void paste_add_files(struct tarball *tarball, const char *text);

#endif
