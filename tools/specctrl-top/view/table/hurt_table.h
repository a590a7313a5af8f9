/* SPDX-License-Identifier: GPL-2.0-only */
/* The table of who hurt whom, among the tenants of a machine. Each line reads as a sentence. */
#ifndef VIEW_TABLE_HURT_TABLE_H
#define VIEW_TABLE_HURT_TABLE_H

#include <stdio.h>

#include "model/report.h"

enum hurt_column {
	HURT_VICTIM,
	HURT_HOW,
	HURT_CULPRIT,
	HURT_TIME,
	NR_HURT_COLUMNS
};

extern const char *const hurt_headings[NR_HURT_COLUMNS];

/* Whether it would say more than the table of threads does. */
bool hurts_are_worth_a_table(const struct report *report);

void say_hurt_cells(const struct report *report, const struct hurt *hurt,
		    const char *cells[NR_HURT_COLUMNS]);

/* Prints nothing unless they are worth a table. */
void hurts_print_table(const struct report *report, FILE *out);

#endif
