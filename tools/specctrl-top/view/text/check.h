/* SPDX-License-Identifier: GPL-2.0-only */
/* A report as check prints it: the answer, its findings, and then the history and the notes. */
#ifndef VIEW_TEXT_CHECK_H
#define VIEW_TEXT_CHECK_H

#include <stdio.h>

#include "model/report.h"

/* A @width of 0 leaves long lines whole. */
void check_print(const struct report *report, FILE *out, int width);

/* Only its first fix, whole, after an empty line; or nothing. */
void check_print_fix(const struct report *report, FILE *out);

#endif
