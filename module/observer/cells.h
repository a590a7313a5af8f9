/* SPDX-License-Identifier: GPL-2.0-only */
/* debugfs and sysfs share these columns. A cell has no spaces; "-" is none and "?" unknown. */
#ifndef SPECCTRL_CELLS_H
#define SPECCTRL_CELLS_H

#include "row.h"

/* A cell has room for every bit's name, with signs. */
#define CELL_SIZE    160
#define COLUMN_COUNT 13

struct column {
	const char *name;
	/* Returns a constant, or @buf after writing at most CELL_SIZE bytes to it. */
	const char *(*cell)(const struct row *row, char *buf);
	bool in_sysfs;
	const char *legend;
};

extern const struct column columns[COLUMN_COUNT];

const char *state_cell(const struct row *row, unsigned int index, char *buf);

#endif
