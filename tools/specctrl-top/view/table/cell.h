/* SPDX-License-Identifier: GPL-2.0-only */
/* A column's value as people read it, in tables and on the screen. */
#ifndef VIEW_TABLE_CELL_H
#define VIEW_TABLE_CELL_H

#include "view/table/columns.h"

#define CELL_SIZE 256

/* Percentages, "?" for unknown and "-" for none. */
void cell_of(const struct column *column, const struct report *report, int cpu,
	     char cell[CELL_SIZE]);

/* The same, but a count that is wider than @width is rounded, as in "1250k". */
void cell_within(const struct column *column, const struct report *report, int cpu, int width,
		 char cell[CELL_SIZE]);
void cell_of_count(double count, int width, char cell[CELL_SIZE]);

/* The time that a CPU spent in one idle state. */
void cell_of_state(const struct report *report, int cpu, int state, char cell[CELL_SIZE]);

#endif
