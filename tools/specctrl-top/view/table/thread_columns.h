/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one table of what is said about a thread, or about a group of threads. Text, the screen, the
 * page, JSON, CSV and the metrics all take their figures from here.
 */
#ifndef VIEW_TABLE_THREAD_COLUMNS_H
#define VIEW_TABLE_THREAD_COLUMNS_H

#include "model/report.h"

enum thread_unit {
	UNIT_COUNT,
	UNIT_SHARE,   /* a time, shown as a share of the report's */
	UNIT_SECONDS, /* a time, shown as it is */
	UNIT_TEXT,
	UNIT_TENANT,
	UNIT_CPUS,
	UNIT_PARTS,
};

/* What a column is about. A view asks for the sorts that it has a place for. */
#define COLUMN_OF_PROCESS BIT(0)
#define COLUMN_OF_THREAD  BIT(1)
#define COLUMN_OF_POLICY  BIT(2)
#define COLUMN_OF_PLACE	  BIT(3)
#define COLUMN_OF_TIME	  BIT(4)
#define COLUMN_OF_PARTS	  BIT(5)
#define COLUMN_OF_NAME	  (COLUMN_OF_PROCESS | COLUMN_OF_THREAD)
#define COLUMN_OF_ANY	  (BIT(6) - 1)

#define COLUMN_BOUNDED	     BIT(6) /* programs also get ID_min and ID_max */
#define COLUMN_COUNTER	     BIT(7) /* its total is a metric */
#define COLUMN_COUNTER_RANGE BIT(8) /* the totals of both its bounds are */
#define COLUMN_IF_ANY	     BIT(9) /* a table for people leaves it out while it is empty */

struct thread_value {
	bool known;
	struct span number; /* a count, or nanoseconds */
	const char *text;
	const struct actor_times *parts;
};

struct thread_column {
	const char *id;	     /* its name in JSON, CSV and the metrics */
	const char *heading; /* NULL for one that tables for people leave out */
	enum thread_unit unit;
	unsigned int flags;
	struct thread_value (*get)(const struct report *report, const struct thread_group *group,
				   const struct thread_column *column);
	enum figure figure;
	int rank; /* a narrow screen takes the lowest first */
	const char *help;
};

extern const struct thread_column thread_columns[];
extern const int nr_thread_columns;

#define MAX_THREAD_COLUMNS 32

#define for_each_thread_column(column, sorts)                       \
	for (const struct thread_column *column = thread_columns;   \
	     column < thread_columns + nr_thread_columns; column++) \
		if (column->flags & (sorts))

/* There must be one of that id. */
const struct thread_column *thread_column_find(const char *id);

static inline struct thread_value thread_value(const struct report *report,
					       const struct thread_group *group,
					       const struct thread_column *column)
{
	return column->get(report, group, column);
}

/* A number as programs get it: a count, a share or seconds. It is NAN where the bounds are wide. */
double thread_number(const struct report *report, const struct thread_column *column,
		     struct span number);

#endif
