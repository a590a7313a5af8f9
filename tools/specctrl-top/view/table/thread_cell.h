/* SPDX-License-Identifier: GPL-2.0-only */
/* A column of a thread as people read it, in tables and on the screen. */
#ifndef VIEW_TABLE_THREAD_CELL_H
#define VIEW_TABLE_THREAD_CELL_H

#include "view/table/thread_columns.h"
#include "view/words/say.h"

/* "12.5" or "12-40" for a share, "2-3" or "14 CPUs", "?" for unknown and "-" for none. */
const char *say_thread_cell(const struct report *report, const struct thread_group *group,
			    const struct thread_column *column);

/* Whether a table would lose nothing without this cell. */
bool thread_cell_is_empty(const struct report *report, const struct thread_group *group,
			  const struct thread_column *column);

const char *say_percent(const struct report *report, struct span ns);
const char *say_id(int id);

#endif
