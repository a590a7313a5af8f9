/* SPDX-License-Identifier: GPL-2.0-only */
/* A stretch of a recording of which nothing is known. */
#ifndef MODEL_GAP_H
#define MODEL_GAP_H

#include "lib/base.h"
#include "model/course.h"

/* Of two causes that meet in one gap, the later in this list is told. */
enum gap_cause {
	GAP_NONE,
	GAP_LOST,    /* samples were taken, and are not there */
	GAP_STOPPED, /* the recorder or the machine was not running */
	GAP_DAMAGED,
	NR_GAP_CAUSES
};

struct gap {
	enum gap_cause cause;
	struct moment from, to;
};

static inline double gap_ns(const struct gap *gap)
{
	return gap->to.ns - gap->from.ns;
}

#define MAX_GAPS 100

/* It starts out zeroed. */
struct gaps {
	struct gap list[MAX_GAPS]; /* the longest, in order */
	int nr_listed;
	long count;
	double ns;
	bool has_damage;
};

void gaps_add(struct gaps *gaps, const struct gap *gap);

#endif
