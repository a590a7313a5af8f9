/* SPDX-License-Identifier: GPL-2.0-only */
/* The words for a gap in a recording. */
#ifndef VIEW_WORDS_GAP_TEXT_H
#define VIEW_WORDS_GAP_TEXT_H

#include "model/gap.h"
#include "view/words/say.h"

/* This is for programs, and never changes. */
const char *gap_cause_id(enum gap_cause cause);

/* "the recorder was not running" */
const char *gap_cause_text(enum gap_cause cause);

/* "2026-01-31 03:10:00 +0000 to 2026-01-31 03:12:00 +0000 (2m): the recorder was not running" */
const char *gap_text(const struct gap *gap);

#endif
