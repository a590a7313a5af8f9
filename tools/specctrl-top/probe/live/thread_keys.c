// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/thread_keys.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "model/sample.h"
#include "probe/live/interrupts.h"

/* Both kinds of node start with their key. */
struct known_name {
	uint32_t key;
	struct thread_name name;
	uint64_t time;
};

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

static void *find(void *const *tree, uint32_t key)
{
	void **node = tfind(&key, tree, compare_keys);

	return node ? *node : NULL;
}

static void *insert(void **tree, uint32_t key, size_t size)
{
	uint32_t *node = must_calloc(1, size);

	*node = key;
	must(tsearch(node, tree, compare_keys));
	return node;
}

void keys_begin(struct thread_keys *keys, struct thread_table *times)
{
	tdestroy(keys->actors, free);
	tdestroy(keys->older_names, free);
	keys->older_names = keys->names;
	keys->names = NULL;
	keys->actors = NULL;
	keys->times = times;
	keys->cgroups.fresh = false;
}

void keys_free(struct thread_keys *keys)
{
	tdestroy(keys->actors, free);
	tdestroy(keys->older_names, free);
	tdestroy(keys->names, free);
	cgroups_free(&keys->cgroups);
}

void keys_learn(struct thread_keys *keys, const struct thread_name *name, uint64_t time)
{
	struct known_name *known = find(&keys->names, KEY_WHO(name->key));

	if (!known)
		known = insert(&keys->names, KEY_WHO(name->key), sizeof(*known));
	/* A thread gives up its ids in our namespace before it has quite ended. */
	if (time >= known->time && (name->tid || !known->name.tid)) {
		known->name = *name;
		known->time = time;
	}
}

static const struct known_name *name_of(const struct thread_keys *keys, uint32_t key)
{
	return find(&keys->names, KEY_WHO(key)) ?: find(&keys->older_names, KEY_WHO(key));
}

void keys_keep(struct thread_keys *keys, uint32_t key)
{
	const struct known_name *known = name_of(keys, key);

	if (known)
		keys_learn(keys, &known->name, known->time);
}

static void name_thread(struct thread_keys *keys, uint32_t key, struct actor *actor)
{
	const struct known_name *known = name_of(keys, key);

	if (!KEY_ID(key)) {
		actor->kind = ACTOR_IDLE_THREAD;
	} else if (known) {
		actor->kind = KEY_KIND(key) == KEY_GUEST ? ACTOR_GUEST : ACTOR_THREAD;
		actor->thread.pid = (int)known->name.pid;
		actor->thread.tid = (int)known->name.tid;
		if (known->name.ssbd)
			actor->thread.ssbd = known->name.ssbd_forced ? CONTROL_FORCED :
								       CONTROL_PRCTL;
		actor->born = known->name.born / (NSEC_PER_SEC / USER_HZ);
		actor->parent = (int)known->name.parent;
		text_copy(actor->thread.comm, sizeof(union comm), known->name.comm.text);
		text_copy(actor->process_comm, sizeof(union comm), known->name.process_comm.text);
		text_set(actor->cgroup, cgroups_path(&keys->cgroups, known->name.cgroup));
	}
}

static void name_interrupt(struct thread_keys *keys, uint32_t key, struct actor *actor)
{
	int id = KEY_ID(key);

	actor->kind = ACTOR_IRQ;
	if (KEY_KIND(key) == KEY_IRQ) {
		actor->irq = id;
		irq_name(keys->cgroups.root, id, actor->name, sizeof(actor->name));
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

int keys_actor(struct thread_keys *keys, uint32_t key)
{
	struct known_actor *known;
	struct actor actor;

	key = key & KEY_UNNAMED ? KEY_OTHER_BUSY : key & ~KEY_SELECTED;
	known = find(&keys->actors, key);
	if (known)
		return known->index;

	actor = (struct actor){ ACTOR_OTHER };
	if (KEY_KIND(key) == KEY_NONE)
		actor.kind = ACTOR_UNKNOWN;
	else if (KEY_KIND(key) == KEY_IDLE)
		actor = (struct actor){ ACTOR_IDLE, .state = KEY_ID(key) };
	else if (KEY_KIND(key) >= KEY_IRQ)
		name_interrupt(keys, key, &actor);
	else if (KEY_KIND(key) != KEY_OTHER)
		name_thread(keys, key, &actor);

	known = insert(&keys->actors, key, sizeof(*known));
	known->index = table_add_actor(keys->times, &actor);
	return known->index;
}
