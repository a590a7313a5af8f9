// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/thread_keys.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "model/sample.h"
#include "probe/live/interrupts.h"
#include "probe/live/time_namespace.h"

struct known_actor {
	uint32_t key;
	int index;
};

/* As in /proc/softirqs. */
static const char *const softirqs[] = {
	"HI",	    "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
	"IRQ_POLL", "TASKLET", "SCHED",	 "HRTIMER", "RCU",
};

static int compare_keys(const void *first, const void *second)
{
	uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

	return (a > b) - (a < b);
}

void keys_begin(struct thread_keys *keys, struct thread_table *table)
{
	tdestroy(keys->actors, free);
	keys->actors = NULL;
	keys->table = table;
	keys->nr_unselected = 0;
	free(keys->unselected);
	keys->unselected = NULL;
}

void keys_free(struct thread_keys *keys)
{
	tdestroy(keys->actors, free);
	free(keys->unselected);
}

_Static_assert(NR_CGROUP_IDS == NR_HIERARCHIES, "the tracer reads an id in each hierarchy");

/* The actor is the next that the table will be given. */
static void name_cgroup(struct thread_keys *keys, const struct thread_name *name,
			struct actor *actor)
{
	const char *paths[NR_HIERARCHIES];

	if (!keys->cgroups)
		return;
	for (enum hierarchy_id id = 0; id < NR_HIERARCHIES; id++)
		paths[id] = cgroups_path(keys->cgroups, id, name->cgroups[id]);
	text_set(actor->cgroup, cgroup_most_telling(paths));
	actor->tenant = tenant_names_find(&keys->cgroups->names, actor->cgroup)->tenant;
	if (name->was_selected || !keys->selectors->nr_cgroups ||
	    cgroups_are_selected(keys->cgroups, keys->selectors, paths))
		return;
	keys->unselected = must_grow(keys->unselected, keys->nr_unselected,
				     sizeof(*keys->unselected));
	keys->unselected[keys->nr_unselected++] = (int)keys->table->nr_actors;
}

/* A kworker goes by the longest work that it has had since the last sample. */
static void name_work(struct thread_keys *keys, struct thread_details *details, struct actor *actor)
{
	uint64_t work = details->work;

	if (!work || details->work_since + details->longest_work_ns > keys->state->interval_start)
		work = details->longest_work;
	details->longest_work_ns = 0;
	if (work)
		keys->name_function(keys, work, actor->name, sizeof(actor->name));
}

static void name_thread(struct thread_keys *keys, uint32_t key, struct actor *actor)
{
	struct thread_details *details = &keys->details[THREAD_INDEX(key)];
	const struct thread_name *name = &details->name;

	actor->kind = KEY_KIND(key) == KEY_GUEST       ? ACTOR_GUEST :
		      KEY_KIND(key) == KEY_FAIR_SERVER ? ACTOR_FAIR_SERVER :
							 ACTOR_THREAD;
	actor->thread.pid = (int)name->pid;
	actor->thread.tid = (int)name->tid;
	if (name->ssbd)
		actor->thread.ssbd = name->ssbd_forced ? CONTROL_FORCED : CONTROL_PRCTL;
	actor->born = start_ticks(keys->root, name->born);
	actor->parent = (int)name->parent;
	actor_set_policy(actor, name->policy, name->rt_priority, name->nice);
	text_copy(actor->thread.comm, sizeof(union comm), name->comm.text);
	text_copy(actor->process_comm, sizeof(union comm), name->process_comm.text);
	name_cgroup(keys, name, actor);
	if (actor->kind == ACTOR_THREAD)
		name_work(keys, details, actor);

	actor->exited = READ_ONCE(details->exited_at);
	if (actor->exited && details->spawner) {
		actor->spawner = (struct spawner){ (int)details->spawner,
						   start_ticks(keys->root, details->spawner_born) };
		text_set(actor->spawner.comm, details->spawner_comm.text);
	}
}

static void name_interrupt(struct thread_keys *keys, uint32_t key, struct actor *actor)
{
	int id = KEY_ID(key);

	actor->kind = ACTOR_IRQ;
	if (KEY_KIND(key) == KEY_IRQ) {
		actor->irq = id;
		irq_name(keys->root, id, actor->name, sizeof(actor->name));
		return;
	}
	actor->irq = NO_IRQ;
	if (KEY_KIND(key) == KEY_SOFTIRQ && id < ARRAY_SIZE(softirqs))
		text_add(actor->name, "", "softirq/%s", softirqs[id]);
	else if (KEY_KIND(key) == KEY_SOFTIRQ)
		text_add(actor->name, "", "softirq/%d", id);
	else if (vector_name(id))
		text_set(actor->name, vector_name(id));
	else
		text_add(actor->name, "", "vector/%d", id);
}

static struct actor actor_for(struct thread_keys *keys, uint32_t key)
{
	struct actor actor = { ACTOR_OTHER };

	switch (KEY_KIND(key)) {
	case KEY_IDLE:
		return (struct actor){ ACTOR_IDLE, .state = KEY_ID(key) };
	case KEY_QUOTA:
		return (struct actor){ ACTOR_QUOTA };
	case KEY_RT_BUDGET:
		return (struct actor){ ACTOR_RT_BUDGET };
	case KEY_THREAD:
	case KEY_GUEST:
	case KEY_FAIR_SERVER:
		if (key == IDLE_THREAD)
			actor.kind = ACTOR_IDLE_THREAD;
		else if (THREAD_INDEX(key) >= NR_RESERVED_THREADS &&
			 KEY_ID(keys->state->threads[THREAD_INDEX(key)].key) == KEY_ID(key))
			name_thread(keys, key, &actor);
		else if (KEY_KIND(key) == KEY_FAIR_SERVER)
			actor.kind = ACTOR_RT_BUDGET;
		return actor;
	default:
		name_interrupt(keys, key, &actor);
		return actor;
	}
}

int keys_actor(struct thread_keys *keys, uint32_t key)
{
	struct known_actor **found, *known;
	struct actor actor;

	if (KEY_KIND(key) == KEY_NONE || KEY_KIND(key) == KEY_LENGTH)
		return NO_ACTOR;
	key = KEY_AS(KEY_KIND(key), key);
	found = tfind(&key, &keys->actors, compare_keys);
	if (found)
		return (*found)->index;

	actor = actor_for(keys, key);
	known = must_calloc(1, sizeof(*known));
	*known = (struct known_actor){ key, table_add_actor(keys->table, &actor) };
	must(tsearch(known, &keys->actors, compare_keys));
	return known->index;
}

void keys_drop_unselected(struct thread_keys *keys)
{
	struct thread_table *table = keys->table;
	size_t kept = 0;
	bool *is_unselected;

	if (!keys->nr_unselected)
		return;
	is_unselected = must_calloc(table->nr_actors, sizeof(*is_unselected));
	for (size_t i = 0; i < keys->nr_unselected; i++)
		is_unselected[keys->unselected[i]] = true;
	for_each_thread_row(row, table)
		if (!is_unselected[row->who])
			table->rows[kept++] = *row;
	table->nr_rows = kept;
	kept = 0;
	for_each_stall(stall, &table->stalls)
		if (!is_unselected[stall->who])
			table->stalls.list[kept++] = *stall;
	table->stalls.count = kept;
	free(is_unselected);
}
