// SPDX-License-Identifier: GPL-2.0-only
/* Which load an actor goes with, and whose a load is. */
#include "advise/fixes/layout.h"
#include "lib/text.h"

static bool is_softirq(const struct actor *actor, const char *name)
{
	return actor->kind == ACTOR_IRQ && text_after(actor->name, "softirq/") &&
	       text_is(actor->name + strlen("softirq/"), name);
}

bool is_receiving(const struct actor *actor)
{
	return is_softirq(actor, "NET_RX") || text_after(actor->thread.comm, "ksoftirqd/");
}

/* The other softirqs serve the CPU's own timers and threads. */
static bool follows_a_device(const struct actor *actor)
{
	return is_receiving(actor) || is_softirq(actor, "NET_TX") || is_softirq(actor, "BLOCK") ||
	       is_softirq(actor, "IRQ_POLL") || is_softirq(actor, "TASKLET") ||
	       is_softirq(actor, "HI");
}

/* RPS wakes the CPU that it has chosen with an IPI. */
static bool follows_rps(const struct actor *actor)
{
	return is_receiving(actor) ||
	       (actor->kind == ACTOR_IRQ && text_is(actor->name, "call_function_single"));
}

bool is_unbound_worker(const struct actor *actor)
{
	return text_after(actor->thread.comm, "kworker/u");
}

const struct load *layout_first(const struct layout *layout, enum load_kind kind)
{
	for_each_load(load, layout)
		if (load->kind == kind)
			return load;
	return NULL;
}

const struct load *layout_load_of(const struct layout *layout, const struct actor *actor)
{
	const struct actor *parent = layout->finding->contention.spawning_parent;

	if (follows_rps(actor) && layout_first(layout, LOAD_RPS))
		return layout_first(layout, LOAD_RPS);
	if (follows_a_device(actor))
		return layout_first(layout, LOAD_IRQ);
	if (is_unbound_worker(actor))
		return layout_first(layout, LOAD_WORKQUEUES);
	for_each_load(load, layout)
		if (load->actor && actor_is(load->actor, actor))
			return load;
	for_each_load(load, layout)
		if (parent && load->actor == parent && actor->parent == parent->thread.pid)
			return load;
	return NULL;
}

bool load_is_own(const struct layout *layout, const struct load *load)
{
	return load->kind == LOAD_REST ||
	       (load->actor &&
		contention_is_own(&layout->finding->contention, layout->report->workload->time,
				  &load->actor->thread));
}

double own_demand(const struct layout *layout)
{
	double demand = 0;

	for_each_load(load, layout)
		demand += load_is_own(layout, load) ? load->demand : 0;
	return demand;
}

bool load_is_pinned(const struct layout *layout, const struct load *load)
{
	return is_within_one_core(layout->machine, &load->allowed);
}

const struct placement *layout_victim_placement(const struct layout *layout)
{
	if (layout->loads->actor)
		return layout->loads->placement;
	for_each_group(thread, &layout->report->workload->threads)
		if (placement_of(layout->placements, thread->actor))
			return placement_of(layout->placements, thread->actor);
	return NULL;
}
