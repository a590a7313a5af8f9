// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/graph.h"

#include <stdlib.h>

#include "lib/fail.h"

#define AXIS_WIDTH 4

static struct reach reach_of(const struct account *account, struct span ns)
{
	struct span share = account_shares(account, ns);

	return (struct reach){ true, lround(100 * share.min), lround(100 * share.max) };
}

void graph_add(struct graph *graph, const struct account *account, long number)
{
	const struct machine *machine = &account_now(account)->machine;
	struct graph_entry *moment = &graph->moments[number % GRAPH_LENGTH];

	free(moment->cpus);
	*moment = (struct graph_entry){ number, machine->nr_cpus,
					must_calloc(machine->nr_cpus, sizeof(*moment->cpus)) };
	for_each_cpu(cpu, &machine->online) {
		moment->cpus[cpu][false] = reach_of(account, account->cpus[cpu].exposed);
		moment->cpus[cpu][true] = reach_of(account, account->cpus[cpu].shared);
	}
}

void graph_free(struct graph *graph)
{
	for_each_entry(moment, graph->moments)
		free(moment->cpus);
}

static struct reach recall(const struct graph *graph, int cpu, bool shared, long number)
{
	const struct graph_entry *moment = &graph->moments[MAX(number, 0) % GRAPH_LENGTH];

	return moment->number == number && cpu < moment->nr_cpus ? moment->cpus[cpu][shared] :
								   (struct reach){};
}

/* Rounded up, so that some is never drawn as none. */
static int steps_of(int percent, int height)
{
	return howmany(percent * height * GRAPH_STEPS, 100);
}

/* An interval that we lack is blank; one with none has a dot on the floor. */
static void draw_cell(struct pen *pen, struct reach reach, enum style style, int row, int height)
{
	int least = steps_of(reach.least, height) - row * GRAPH_STEPS;
	int most = steps_of(reach.most, height) - row * GRAPH_STEPS;

	if (least > 0)
		pen_repeat(pen, style, GLYPH_STEP + MIN(least, GRAPH_STEPS) - 1, 1);
	else if (most > 0 && reach.most > reach.least + 1)
		pen_repeat(pen, style, GLYPH_UNKNOWN, 1);
	else
		pen_repeat(pen, STYLE_FAINT, reach.online && !row ? GLYPH_IDLE : GLYPH_BLANK, 1);
}

void graph_draw(const struct graph *graph, struct pen *pen, int cpu, bool shared, long number,
		int height)
{
	for (int row = height - 1; row >= 0; row--) {
		pen_cell(pen, STYLE_FAINT, AXIS_WIDTH,
			 row == height - 1 ? "100%" :
			 row		   ? "" :
					     "0%");
		pen_repeat(pen, STYLE_FAINT, GLYPH_DIVIDER, 1);
		for (long n = number - MIN(pen_room(pen), GRAPH_LENGTH) + 1; n <= number; n++)
			draw_cell(pen, recall(graph, cpu, shared, n),
				  shared ? STYLE_SHARED : STYLE_HARM, row, height);
		pen_newline(pen);
	}
}
