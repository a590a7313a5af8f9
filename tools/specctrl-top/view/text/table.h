/* SPDX-License-Identifier: GPL-2.0-only */
/* A report as -b prints it: tables, and the verdict under them. */
#ifndef VIEW_TEXT_TABLE_H
#define VIEW_TEXT_TABLE_H

#include <stdio.h>

#include "view/table/layout.h"

/* Writes the preamble with the @first report. */
void table_print(const struct report *report, const struct layout *layout, bool first, FILE *out);

#endif
