// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/stall_reader.h"

#include <string.h>

#include "thread_turns.h"

/* A part that is shorter than one in so many of its stall does not keep a place of its own. */
#define BRIEF 20

/* Each turn may be split in two, and what no turn covers takes three more. */
#define MAX_PIECES (2 * NR_STALL_TURNS + NR_EARLY_TURNS + 3)

struct pieces {
	struct stall_part list[MAX_PIECES];
	int count;
};

/* Turns are read from the last, so each piece goes ahead of the others. */
static void prepend(struct pieces *pieces, struct thread_keys *keys, uint32_t key, uint64_t ns)
{
	if (!ns)
		return;
	memmove(pieces->list + 1, pieces->list, pieces->count++ * sizeof(*pieces->list));
	pieces->list[0] = (struct stall_part){ keys_actor(keys, key), ns };
}

static void move_piece(struct pieces *pieces, int from, int into)
{
	pieces->list[into].ns += pieces->list[from].ns;
	memmove(&pieces->list[from], &pieces->list[from + 1],
		(--pieces->count - from) * sizeof(*pieces->list));
}

/* The nearest earlier piece of the same actor, unless a long one of another comes between. */
static int earlier_twin(const struct pieces *pieces, int piece, uint64_t brief_ns)
{
	for (int i = piece - 1; i >= 0; i--) {
		if (pieces->list[i].actor == pieces->list[piece].actor)
			return i;
		if (pieces->list[i].ns >= brief_ns && pieces->list[piece].ns >= brief_ns)
			break;
	}
	return -1;
}

static void join_twins(struct pieces *pieces, uint64_t brief_ns)
{
	for (int piece = 1; piece < pieces->count; piece++) {
		int twin = earlier_twin(pieces, piece, brief_ns);

		if (twin < 0)
			continue;
		if (pieces->list[twin].ns < pieces->list[piece].ns)
			move_piece(pieces, twin, piece--);
		else
			move_piece(pieces, piece--, twin);
	}
}

/*
 * Ticks and the like must not break up a long part. Where that is not enough, the least lose names.
 */
static void make_strip(struct stall_strip *strip, struct pieces *pieces, struct thread_keys *keys,
		       uint64_t ns)
{
	join_twins(pieces, ns / BRIEF);
	if (pieces->count > MAX_STALL_PARTS)
		join_twins(pieces, FOREVER);
	while (pieces->count > MAX_STALL_PARTS) {
		int others = keys_actor(keys, UNNAMED_THREAD), least = -1;

		for (int i = 0; i < pieces->count; i++)
			if (pieces->list[i].actor != others &&
			    (least < 0 || pieces->list[i].ns < pieces->list[least].ns))
				least = i;
		pieces->list[least].actor = others;
		join_twins(pieces, FOREVER);
	}
	memcpy(strip->parts, pieces->list, pieces->count * sizeof(*pieces->list));
}

static void read_behind(struct stall_strip *strip, struct thread_keys *keys,
			const struct traced_stall *traced)
{
	uint64_t left_ns = MIN(traced->wait_ns, traced->ns), early_ns = traced->ns - left_ns;
	struct wait_split split = traced->split;
	uint64_t named_ns[NR_EARLY_TURNS];
	struct pieces pieces = {};

	for (int i = 0; left_ns && i < NR_STALL_TURNS && (!i || traced->turns[i].ns); i++) {
		uint64_t ns = MIN(traced->turns[i].ns, left_ns);
		struct behind behind = wait_behind(&split, traced->turns[i].context, ns,
						   keys->state->has_fair_server);

		prepend(&pieces, keys, behind.rival, ns - behind.throttled_ns);
		prepend(&pieces, keys, behind.budget, behind.throttled_ns);
		left_ns -= ns;
	}
	prepend(&pieces, keys, UNNAMED_THREAD, left_ns - MIN(split.throttled_ns, left_ns));
	prepend(&pieces, keys, KEY(KEY_QUOTA, 0), MIN(split.throttled_ns, left_ns));

	for (int i = 0; i < NR_EARLY_TURNS; i++) {
		named_ns[i] = MIN(traced->early[i].ns, early_ns);
		early_ns -= named_ns[i];
	}
	prepend(&pieces, keys, UNNAMED_THREAD, early_ns);
	for (int i = NR_EARLY_TURNS - 1; i >= 0; i--)
		prepend(&pieces, keys, traced->early[i].context.activity, named_ns[i]);
	make_strip(strip, &pieces, keys, traced->ns);
}

/* The stall's ends need not fall between the sibling's groups, of which it then has its share. */
static void read_sibling(struct stall_strip *strip, struct thread_keys *keys,
			 const struct traced_stall *traced)
{
	const struct turn *turns = traced->sibling_turns;
	uint64_t left_ns = traced->ns, lag_ns = traced->sibling_lag_ns;
	struct pieces pieces = {};
	int count = turns->context.activity ? 1 : 0;

	while (count && count < NR_SIBLING_TURNS && turns[count].ns)
		count++;
	for (int first = 0, end; left_ns && first < count; first = end) {
		uint64_t group_ns = turns[first].ns, wanted_ns;

		for (end = first + 1; first && end < count; end++) {
			if (turns[end].context.thread & TURN_ENDS_GROUP)
				break;
			group_ns += turns[end].ns;
		}
		wanted_ns = MIN(ns_between(lag_ns, group_ns), left_ns);
		lag_ns = ns_between(group_ns, lag_ns);
		left_ns -= wanted_ns;
		for (int i = first; wanted_ns && i < end; i++) {
			uint64_t ns =
				llround((double)turns[i].ns / (double)group_ns * (double)wanted_ns);

			prepend(&pieces, keys, turns[i].context.activity, ns);
			wanted_ns -= ns;
			group_ns -= turns[i].ns;
		}
	}
	prepend(&pieces, keys, KEY(KEY_NONE, 0), left_ns);
	make_strip(strip, &pieces, keys, traced->ns);
}

void read_stall(struct thread_keys *keys, const struct traced_stall *traced, bool goes_on)
{
	struct stall stall = {
		.who = keys_actor(keys, traced->thread),
		.cpu = (int)traced->cpu,
		.began_ns = traced->since,
		.ns = traced->ns,
		.goes_on = goes_on,
	};

	read_behind(&stall.behind, keys, traced);
	read_sibling(&stall.sibling, keys, traced);
	stalls_add(&keys->table->stalls, &stall);
}
