/* SPDX-License-Identifier: GPL-2.0-only */
/* Turning the thread tracer's keys into actors, with names that people know. */
#ifndef PROBE_LIVE_THREAD_KEYS_H
#define PROBE_LIVE_THREAD_KEYS_H

#include "model/thread_table.h"
#include "probe/live/cgroups.h"
#include "thread_books.h"

struct thread_keys {
	struct cgroups cgroups;
	struct thread_table *times;

	/* Trees. A thread is named when it comes on a CPU, which may be in the interval before. */
	void *names, *older_names;
	void *actors;
};

/* Starts an interval, whose actors go into @times. */
void keys_begin(struct thread_keys *keys, struct thread_table *times);
void keys_free(struct thread_keys *keys);

/* The latest of a thread's names is the one that counts. */
void keys_learn(struct thread_keys *keys, const struct thread_name *name, uint64_t time);

/* Keeps the name of a thread that is still running for the next interval. */
void keys_keep(struct thread_keys *keys, uint32_t key);

/* The index of what @key stands for. A thread whose name was not learnt is ACTOR_OTHER. */
int keys_actor(struct thread_keys *keys, uint32_t key);

#endif
