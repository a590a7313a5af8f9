/* SPDX-License-Identifier: GPL-2.0-only */
/* The words for what became of a victim between two runs. */
#ifndef VIEW_WORDS_CHANGE_TEXT_H
#define VIEW_WORDS_CHANGE_TEXT_H

#include "model/diff.h"

/* "fixed", "exposed", "noisy" and so on. */
const char *outcome_name(enum outcome outcome, enum harm harm);
const char *change_id(enum change change, enum harm harm);

/* "stayed exposed", to follow "CPU 2" or the name of a thread. */
const char *change_text(enum change change, enum harm harm);

#endif
