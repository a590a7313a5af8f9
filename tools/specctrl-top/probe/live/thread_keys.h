/* SPDX-License-Identifier: GPL-2.0-only */
/* Turning the thread tracer's keys into actors, with names that people know. */
#ifndef PROBE_LIVE_THREAD_KEYS_H
#define PROBE_LIVE_THREAD_KEYS_H

#include "model/thread_table.h"
#include "probe/live/cgroup_selection.h"
#include "thread_data.h"

struct thread_keys {
	/* The tracer's memory. */
	struct thread_tracer_state *state;
	struct thread_details *details;

	/* Copies the name of a kernel function, or leaves @name empty. */
	void (*name_function)(struct thread_keys *keys, uint64_t address, char *name, size_t size);

	struct root *root;
	struct cgroups *cgroups; /* NULL leaves threads without theirs */
	const struct workload_selectors *selectors;
	struct thread_table *table;
	void *actors;	 /* a tree, by key */
	int *unselected; /* the actors that were followed on trial, and are not of the workload */
	size_t nr_unselected;
};

/* Starts an interval, whose actors go into @table. */
void keys_begin(struct thread_keys *keys, struct thread_table *table);
void keys_free(struct thread_keys *keys);

/* The index of what @key stands for. A thread whose entry has gone to another is ACTOR_OTHER. */
int keys_actor(struct thread_keys *keys, uint32_t key);

/* Takes their own time out of the table, which must not be merged yet. They stay as neighbours. */
void keys_drop_unselected(struct thread_keys *keys);

#endif
