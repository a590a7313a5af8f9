/* SPDX-License-Identifier: GPL-2.0-only */
/* Each CPU's exposure and sharing over the latest intervals, and their graphs. */
#ifndef VIEW_SCREEN_GRAPH_H
#define VIEW_SCREEN_GRAPH_H

#include "view/screen/pen.h"

#define GRAPH_LENGTH 256

/* How high a column reaches: bounds in percent, which is finer than a graph can show. */
struct reach {
	bool online;
	uint8_t least, most;
};

/* An interval is kept by its number, so that a replay may visit them in any order. */
struct graph {
	struct graph_entry {
		long number;
		int nr_cpus;
		struct reach (*cpus)[2]; /* exposed, and shared */
	} moments[GRAPH_LENGTH];
};

void graph_add(struct graph *graph, const struct account *account, long number);
void graph_free(struct graph *graph);

/* One column an interval, with @number at the right. It leaves the pen below the graph. */
void graph_draw(const struct graph *graph, struct pen *pen, int cpu, bool shared, long number,
		int height);

#endif
