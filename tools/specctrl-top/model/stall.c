// SPDX-License-Identifier: GPL-2.0-only
#include "model/stall.h"

#include <stdlib.h>

#include "lib/fail.h"

void stalls_add(struct stalls *stalls, const struct stall *stall)
{
	stalls->list = must_grow(stalls->list, stalls->count, sizeof(*stall));
	stalls->list[stalls->count++] = *stall;
}

static int longest_first(const void *first, const void *second)
{
	const struct stall *a = first, *b = second;

	return ORDER(b->ns, a->ns) ?: ORDER(a->began_ns, b->began_ns) ?: ORDER(a->who, b->who);
}

bool stall_deserves_a_place(const struct stalls *kept, const struct stall *stall)
{
	for_each_stall(longer, kept)
		if (longer->who == stall->who &&
		    (longer->began_ns == stall->began_ns || kept->count >= MAX_STALLS_REPORTED))
			return false;
	return true;
}

/* A stall only grows, so the longest sighting of it is the last. */
void stalls_merge(struct stalls *stalls)
{
	struct stalls kept = { stalls->list };

	if (stalls->count)
		qsort(stalls->list, stalls->count, sizeof(*stalls->list), longest_first);
	for_each_stall(stall, stalls)
		if (kept.count < MAX_STALLS && stall_deserves_a_place(&kept, stall))
			kept.list[kept.count++] = *stall;
	*stalls = kept;
}

void stalls_visit_actors(struct stalls *stalls, void (*visit)(int *actor, void *arg), void *arg)
{
	for_each_stall(stall, stalls) {
		visit(&stall->who, arg);
		for_each_stall_part(part, &stall->behind)
			visit(&part->actor, arg);
		for_each_stall_part(part, &stall->sibling)
			visit(&part->actor, arg);
	}
}

int stall_main_actor(const struct stall_strip *strip)
{
	uint64_t most_ns = 0;
	int actor = NO_ACTOR;

	for_each_stall_part(part, strip) {
		uint64_t ns = 0;

		for_each_stall_part(same, strip)
			ns += same->actor == part->actor ? same->ns : 0;
		if (ns > most_ns) {
			most_ns = ns;
			actor = part->actor;
		}
	}
	return actor;
}
