/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures that a diff leads with, and their direction. */
#ifndef VIEW_WORDS_DIFF_FIGURES_H
#define VIEW_WORDS_DIFF_FIGURES_H

#include "model/diff.h"
#include "view/words/say.h"

/* "worker-2 of server" or "The workload" */
const char *say_diff_name(const struct name_diff *name);

/* "worker-2 of server: waiting fell from 40% to 0% of the time", or NULL if nobody suffered. */
const char *say_diff_figures(const struct diff *diff);

#endif
