// SPDX-License-Identifier: GPL-2.0-only
#include "model/thread_row.h"

void sums_add(struct sums *sums, enum figure figure, struct span ns)
{
	struct span *sum = &sums->ns[figure];

	if (figure == FIGURE_LONGEST_WAIT || figure == FIGURE_LONGEST_STALL)
		*sum = (struct span){ greater(sum->min, ns.min), greater(sum->max, ns.max) };
	else
		span_add(sum, ns);
}

void sums_add_all(struct sums *sums, const struct sums *more)
{
	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		sums_add(sums, figure, more->ns[figure]);
}

static void add_running(struct sums *sums, struct span ns, const struct actor *sibling)
{
	sums_add(sums, FIGURE_RAN, ns);
	if (actor_is_of(sibling, SHARING_KINDS))
		sums_add(sums, FIGURE_SHARED, ns);
	if (sibling->kind != ACTOR_IDLE && sibling->kind != ACTOR_POLL)
		return;
	sums_add(sums, FIGURE_EXPOSED, span_if(sibling->ibrs, ns));
	sums_add(sums, FIGURE_IDLE_IBRS, span_if(sibling->ibrs, ns));
}

void sums_add_row(struct sums *sums, const struct thread_row *row, const struct actor *other)
{
	/* A stall that may have been on another CPU, or another thread's, has no lower bound. */
	struct span longest = { row->ns.min || !row->ns.max ? row->longest_ns : 0,
				row->longest_ns };

	switch (row->state) {
	case THREAD_RUNNING:
		add_running(sums, row->ns, other);
		break;
	case THREAD_INTERRUPTED:
		sums_add(sums, FIGURE_INTERRUPTED, row->ns);
		break;
	case THREAD_THROTTLED:
	case THREAD_RUNNABLE:
		sums_add(sums, FIGURE_WAITED, row->ns);
		if (row->state == THREAD_THROTTLED)
			sums_add(sums, FIGURE_THROTTLED, row->ns);
		sums_add(sums, FIGURE_LONGEST_WAIT, longest);
		sums_add(sums, FIGURE_LONGEST_STALL, longest);
		break;
	case THREAD_STALLED:
		sums_add(sums, FIGURE_LONGEST_STALL, longest);
		break;
	case THREAD_INFERRED:
		sums_add(sums, row->detail, row->ns);
		break;
	}
}

double sums_lost_ns(const struct sums *sums)
{
	const struct span *ns = sums->ns;
	double slowed_ns = ns[FIGURE_INTERRUPTED].min + ns[FIGURE_SHARED].min +
			   ns[FIGURE_EXPOSED].min;

	return ns[FIGURE_WAITED].min + lesser(slowed_ns, ns[FIGURE_RAN].max);
}
