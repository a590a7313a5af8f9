/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the threads of a workload did, as rows that add: a thread, a CPU, a measure, perhaps who
 * or what else was involved, and a time. Samples and accounts both hold these.
 */
#ifndef MODEL_THREAD_TABLE_H
#define MODEL_THREAD_TABLE_H

#include "model/cgroup_path.h"
#include "model/span.h"
#include "model/tenant.h"
#include "model/thread.h"

enum actor_kind {
	ACTOR_UNKNOWN,
	ACTOR_OTHER, /* threads or interrupts too small or too many to name */
	ACTOR_THREAD,
	ACTOR_GUEST, /* a thread, while it is in guest mode */
	ACTOR_IRQ,
	ACTOR_IDLE,
	ACTOR_IDLE_THREAD, /* on its way into an idle state, or out of one */

	/* Telling these from the others takes the machine's description, so samples lack them. */
	ACTOR_POLL,
	ACTOR_OFFLINE,
	ACTOR_NONE, /* there is no sibling */
	NR_ACTOR_KINDS
};

enum figure {
	FIGURE_RAN,	    /* in a sample, only where it is not known beside what */
	FIGURE_BESIDE,	    /* it ran while its sibling did what the actor is */
	FIGURE_INTERRUPTED, /* the actor took its own CPU */
	FIGURE_WAITED,
	FIGURE_THROTTLED,    /* a part of the time that it waited */
	FIGURE_LONGEST_WAIT, /* two of these add up to the greater */

	/* An account works these out. */
	FIGURE_SHARED,
	FIGURE_EXPOSED,

	/* It ran beside a sibling that held IBRS in this way. Rows have only the first two. */
	FIGURE_IDLE_IBRS,
	FIGURE_OFFLINE_IBRS,
	FIGURE_KERNEL_IBRS,
	FIGURE_GUEST_IBRS,
	NR_FIGURES
};

/* A thread, or whatever else a CPU can be doing. */
struct actor {
	enum actor_kind kind;
	struct thread thread; /* its ids are 0 if it is outside our pid namespace */
	uint64_t born;	      /* in ticks since boot, as ids are used again */
	int parent;	      /* of its process */
	char process_comm[16];
	char cgroup[CGROUP_PATH_SIZE]; /* empty if unknown */
	struct tenant tenant;

	char name[64];	  /* of an interrupt; in an account, of an idle state too */
	int irq;	  /* an interrupt's number, or NO_IRQ for the kernel's own */
	int state;	  /* in a sample */
	enum answer ibrs; /* in an account: whether an idle or offline sibling held legacy IBRS */
};

static inline bool actor_has_name(const struct actor *actor)
{
	return actor->kind == ACTOR_THREAD || actor->kind == ACTOR_GUEST ||
	       actor->kind == ACTOR_IRQ;
}

/* Whether both are one interrupt, or one thread, in guest mode or out of it. */
static inline bool actor_is(const struct actor *a, const struct actor *b)
{
	if (a->kind == ACTOR_IRQ || b->kind == ACTOR_IRQ)
		return a->kind == b->kind && a->irq == b->irq;
	return a->thread.tid && a->thread.tid == b->thread.tid && a->born == b->born;
}

#define NO_IRQ	 (-1)
#define NO_ACTOR (-1)
#define ANY_CPU	 (-1) /* of those that the workload is allowed */

struct thread_row {
	int thread; /* among the actors */
	int cpu;
	enum figure figure;
	int actor;
	struct span ns;
};

struct thread_table {
	struct actor *actors;
	size_t nr_actors;
	struct thread_row *rows;
	size_t nr_rows;
};

/* These two only append. The first returns the actor's index. */
int times_add_actor(struct thread_table *times, const struct actor *actor);
void times_add_row(struct thread_table *times, struct thread_row row);

/*
 * Leaves each actor once, under its latest name, and each row once, in the order of their threads.
 * Past the limits below, the least become ACTOR_OTHER, so that memory is bounded and totals stay.
 */
#define MAX_ACTORS	   4000
#define MAX_ROWS	   80000
#define MAX_NEIGHBOUR_ROWS 32768

void merge_and_cap(struct thread_table *times);

/* Adds what came later, and tidies. */
void times_add(struct thread_table *sum, const struct thread_table *later);
void times_copy(struct thread_table *to, const struct thread_table *from);
void times_free(struct thread_table *times);

#define for_each_thread_row(row, times)                    \
	for (const struct thread_row *row = (times)->rows; \
	     (times)->nr_rows && row < (times)->rows + (times)->nr_rows; row++)

#endif
