/* SPDX-License-Identifier: GPL-2.0-only */
/* The one table of what is said about each CPU. Every view takes its figures from here. */
#ifndef VIEW_TABLE_COLUMNS_H
#define VIEW_TABLE_COLUMNS_H

#include "model/report.h"

enum value_type {
	VALUE_UNKNOWN,
	VALUE_ABSENT, /* there is none, as with the shares of an offline CPU */
	VALUE_BOOLEAN,
	VALUE_COUNT,
	VALUE_SHARE,
	VALUE_BOUNDS, /* a share that is unknown to programs; people are shown @bounds */
	VALUE_TEXT,
	VALUE_SIBLINGS, /* these two are lists, which each format writes in its own way */
	VALUE_STATES,
};

struct value {
	enum value_type type;
	double number;
	struct span bounds;
	char text[96];
};

struct column {
	const char *id; /* its name in JSON and CSV */
	const char *heading;
	int width;     /* negative for text, which is set to the left */
	bool in_table; /* unless --show or --hide say otherwise */
	struct value (*get)(const struct report *report, int cpu);
	const char *help;
};

/* A choice of columns: bit N stands for columns[N]. */
typedef uint64_t column_mask;

extern const struct column columns[];
extern const int nr_columns;

/* By id or heading, in any case. Returns NULL if there is none. */
const struct column *column_find(const char *name);

static inline column_mask column_bit(const struct column *column)
{
	return 1ULL << (column - columns);
}

/* The states that are listed for a CPU. */
unsigned int column_states(const struct report *report, int cpu);
struct value column_state_share(const struct report *report, int cpu, int state);

/* "on", "off", or NULL for unknown. */
const char *column_on_off(enum answer on);

#endif
