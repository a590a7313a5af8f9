/* SPDX-License-Identifier: GPL-2.0-only */
/* A stall as a strip of time with three lanes, in the words that the screen and the page share. */
#ifndef VIEW_WORDS_STALL_LANES_H
#define VIEW_WORDS_STALL_LANES_H

#include "view/words/say.h"

enum {
	LANE_THREAD,
	LANE_CPU,
	LANE_SIBLING,
	NR_LANES
};

/* This decides a part's symbol on the screen, and its fill on the page. */
enum lane_look {
	LOOK_STALLED,
	LOOK_THREAD,
	LOOK_IRQ,
	LOOK_POLL,
	LOOK_IBRS,
	LOOK_IDLE,
	LOOK_UNKNOWN,
	NR_LOOKS
};

struct lane_part {
	char letter; /* the same for the same text, in any lane */
	enum lane_look look;
	const char *text;
	double ns;
};

struct lane_parts {
	struct lane_part list[MAX_STALL_PARTS];
	int count;
};

struct lane {
	const char *name;
	struct lane_parts in_order;
	struct lane_parts legend; /* has each text once, with the sum of its parts */
};

/* @table has the stall's actors. The texts last until say_forget(). */
void stall_lanes(struct lane lanes[NR_LANES], const struct report *report,
		 const struct thread_table *table, const struct stall *stall);

/* As say_neighbour(), but short enough for a cell: "make's children (pid 700)". */
const char *say_stall_culprit(const struct report *report, const struct actor *actor);

/* "103 ms", or "103 ms+" for a stall that goes on. */
const char *say_stall_length(const struct stall *stall);

/* "worker-2 (pid 812), thread 815, stalled for 103 ms at 03:10:07.412" */
const char *say_stall_title(const struct report *report, const struct thread_table *table,
			    const struct stall *stall);

#endif
