/* SPDX-License-Identifier: GPL-2.0-only */
/* The processes that lost most, each with who hurt it, for a report on all that runs. */
#ifndef VIEW_TABLE_VICTIM_TABLE_H
#define VIEW_TABLE_VICTIM_TABLE_H

#include <stdio.h>

#include "model/report.h"

void victims_print_table(const struct report *report, FILE *out);

#endif
