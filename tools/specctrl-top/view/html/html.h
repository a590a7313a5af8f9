/* SPDX-License-Identifier: GPL-2.0-only */
/* --html: each writes one page, which needs no other file, no network and no script. */
#ifndef VIEW_HTML_HTML_H
#define VIEW_HTML_HTML_H

#include <stdio.h>

#include "model/diff.h"
#include "model/measurement.h"

void html_print_report(const struct report *report, FILE *out);
void html_print_diff(const struct diff *diff, FILE *out);
void html_print_measurement(const struct measurement *measurement, FILE *out);

#endif
