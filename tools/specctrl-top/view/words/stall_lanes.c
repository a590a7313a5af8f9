// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/stall_lanes.h"

#include "lib/text.h"
#include "view/words/actor_text.h"
#include "view/words/say_time.h"

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";

_Static_assert(sizeof(letters) > (size_t)NR_LANES * MAX_STALL_PARTS, "each part may need its own");

static enum lane_look look_of(const struct actor *actor, bool of_sibling)
{
	if (of_sibling && actor->ibrs == YES)
		return LOOK_IBRS;
	switch (actor->kind) {
	case ACTOR_UNKNOWN:
		return LOOK_UNKNOWN;
	case ACTOR_IRQ:
		return LOOK_IRQ;
	case ACTOR_POLL:
		return LOOK_POLL;
	case ACTOR_IDLE:
	case ACTOR_OFFLINE:
	case ACTOR_NONE:
		return LOOK_IDLE;
	case ACTOR_QUOTA:
	case ACTOR_RT_BUDGET:
		return LOOK_STALLED;
	default:
		return LOOK_THREAD;
	}
}

/* A stall does not tell an interrupt that stopped the thread from one that came as it waited. */
static const char *say_thread_state(const struct actor *behind)
{
	if (actor_is_of(behind, BUDGET_KINDS))
		return "throttled";
	return behind->kind == ACTOR_IRQ ? "held up by an interrupt" : "waiting for a CPU";
}

static const char *say_part(const struct report *report, const struct actor *actor)
{
	if (actor->kind == ACTOR_OTHER && !actor->tenant.kind)
		return "others, too many to name";
	return say_neighbour(report, actor);
}

static struct lane_part *find_part(struct lane_parts *parts, const char *text)
{
	for (int i = 0; i < parts->count; i++)
		if (text_is(parts->list[i].text, text))
			return &parts->list[i];
	return NULL;
}

static void append(struct lane_parts *parts, struct lane_part *twin, struct lane_part part)
{
	if (twin)
		twin->ns += part.ns;
	else
		parts->list[parts->count++] = part;
}

struct lane_builder {
	struct lane *lanes;
	int nr_letters;
};

static char letter_for(struct lane_builder *builder, const char *text)
{
	for (int i = 0; i < NR_LANES; i++) {
		const struct lane_part *known = find_part(&builder->lanes[i].legend, text);

		if (known)
			return known->letter;
	}
	return letters[builder->nr_letters++];
}

static void add_part(struct lane_builder *builder, int index, enum lane_look look, const char *text,
		     uint64_t ns)
{
	struct lane_part part = { letter_for(builder, text), look, text, (double)ns };
	struct lane *lane = &builder->lanes[index];
	struct lane_parts *order = &lane->in_order;
	struct lane_part *last = order->count ? &order->list[order->count - 1] : NULL;

	append(order, last && last->letter == part.letter ? last : NULL, part);
	append(&lane->legend, find_part(&lane->legend, text), part);
}

void stall_lanes(struct lane lanes[NR_LANES], const struct report *report,
		 const struct thread_table *table, const struct stall *stall)
{
	struct lane_builder builder = { lanes };

	lanes[LANE_THREAD] = (struct lane){ "Thread" };
	lanes[LANE_CPU] = (struct lane){ say("CPU %d", stall->cpu) };
	lanes[LANE_SIBLING] = (struct lane){ "Sibling" };

	for_each_stall_part(part, &stall->behind) {
		add_part(&builder, LANE_THREAD, LOOK_STALLED,
			 say_thread_state(table_actor(table, part->actor)), part->ns);
	}
	for (int lane = LANE_CPU; lane < NR_LANES; lane++) {
		const struct stall_strip *strip = lane == LANE_CPU ? &stall->behind :
								     &stall->sibling;

		for_each_stall_part(part, strip) {
			const struct actor *actor = table_actor(table, part->actor);

			add_part(&builder, lane, look_of(actor, lane == LANE_SIBLING),
				 say_part(report, actor), part->ns);
		}
		if (!lanes[lane].in_order.count)
			add_part(&builder, lane, LOOK_UNKNOWN, "unknown", stall->ns);
	}
}

static const char *say_stalled_thread(const struct thread_table *table, const struct stall *stall)
{
	const struct actor *actor = table_actor(table, stall->who);

	if (actor->thread.tid == actor->thread.pid)
		return say_actor(actor);
	return say("%s, thread %d,", say_actor(actor), actor->thread.tid);
}

const char *say_stall_culprit(const struct report *report, const struct actor *actor)
{
	if (actor->kind != ACTOR_CHILDREN)
		return say_part(report, actor);
	return say_joined(say_actor_briefly(actor), " ",
			  actor->thread.pid ? say("(pid %d)", actor->thread.pid) : NULL);
}

const char *say_stall_length(const struct stall *stall)
{
	return say("%s%s", say_length((double)stall->ns), stall->goes_on ? "+" : "");
}

const char *say_stall_title(const struct report *report, const struct thread_table *table,
			    const struct stall *stall)
{
	bool needs_date = stall->wall_ns && day_changes(stall->wall_ns, report->account.wall_ns);

	return say("%s stalled for %s%s %s%s", say_stalled_thread(table, stall),
		   say_length((double)stall->ns), stall->goes_on ? " so far, since" : " at",
		   needs_date ? say_time("%F ", stall->wall_ns) : "", say_stall_time(stall));
}
