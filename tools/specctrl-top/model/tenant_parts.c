// SPDX-License-Identifier: GPL-2.0-only
#include "model/tenant_parts.h"

#include <stdlib.h>

#include "lib/fail.h"

/* A thread is named by itself if it took more than this part of its tenant's time. */
#define GOOD_PART 0.25

static bool may_be_summed(const struct actor *actor)
{
	return actor_is_of(actor, THREAD_KINDS) && actor->tenant.kind;
}

static int by_tenant(const void *first, const void *second)
{
	const struct actor_time *a = first, *b = second;

	if (!a->is_of_tenant || !b->is_of_tenant)
		return a->is_of_tenant - b->is_of_tenant;
	return tenant_compare(&a->actor->tenant, &b->actor->tenant);
}

/* Joins the parts that are marked, tenant by tenant. */
static struct actor_times join_marked(struct actor_times parts)
{
	size_t kept = 0;

	qsort(parts.list, parts.count, sizeof(*parts.list), by_tenant);
	for_each_part(part, &parts) {
		if (kept && part->is_of_tenant && !by_tenant(&parts.list[kept - 1], part))
			span_add(&parts.list[kept - 1].ns, part->ns);
		else
			parts.list[kept++] = *part;
	}
	parts.count = kept;
	qsort(parts.list, parts.count, sizeof(*parts.list), parts_compare);
	return parts;
}

static struct actor_times copy_of(const struct actor_times *parts)
{
	return (struct actor_times){ must_dup(parts->list, parts->count, sizeof(*parts->list)),
				     parts->count };
}

struct actor_times parts_sum_small(const struct actor_times *parts,
				   const struct thread_group *group)
{
	struct actor_times copy = copy_of(parts);
	struct actor_time *list = copy.list;

	for (size_t i = 0; i < copy.count; i++)
		list[i].is_of_tenant = may_be_summed(list[i].actor) &&
				       !tenant_is_shared(&list[i].actor->tenant) &&
				       !(group->actor && tenant_is_same(&group->actor->tenant,
									&list[i].actor->tenant));
	qsort(list, copy.count, sizeof(*list), by_tenant);

	for (size_t first = 0, end; first < copy.count; first = end) {
		double total_ns = 0;
		size_t nr_small = 0;

		for (end = first; end < copy.count && !by_tenant(&list[first], &list[end]); end++)
			total_ns += list[end].ns.max;
		for (size_t i = first; i < end; i++) {
			list[i].is_of_tenant &= list[i].ns.max <= GOOD_PART * total_ns ||
						list[i].actor->kind == ACTOR_OTHER;
			nr_small += list[i].is_of_tenant;
		}
		for (size_t i = first; nr_small == 1 && i < end; i++)
			list[i].is_of_tenant = false;
	}
	return join_marked(copy);
}

static struct actor_times sum_tail(const struct actor_times *parts, size_t most)
{
	struct actor_times copy = copy_of(parts);
	size_t named = 0;

	for (struct actor_time *part = copy.list; part < copy.list + copy.count; part++) {
		bool keeps_name = actor_has_name(part->actor) && ++named <= most;

		part->is_of_tenant = !keeps_name && may_be_summed(part->actor);
	}
	return join_marked(copy);
}

struct actor_times parts_cut(const struct actor_times *parts, size_t most)
{
	static const struct actor others = { ACTOR_OTHER }, budget = { ACTOR_RT_BUDGET };
	struct actor_time rests[] = { { &others }, { &budget } };
	struct actor_times cut = sum_tail(parts, most);
	size_t named = 0, tenants = 0, kept = 0;

	for_each_part(part, &cut) {
		bool is_kept = !actor_is_of(part->actor, BIT(ACTOR_OTHER) | RT_KINDS);

		if (part->is_of_tenant || actor_has_name(part->actor))
			is_kept = (part->is_of_tenant ? ++tenants : ++named) <= most;
		if (is_kept)
			cut.list[kept++] = *part;
		else
			span_add(&rests[actor_is_of(part->actor, RT_KINDS)].ns, part->ns);
	}
	for_each_entry(rest, rests)
		if (rest->ns.max)
			cut.list[kept++] = *rest;
	cut.count = kept;
	qsort(cut.list, cut.count, sizeof(*cut.list), parts_compare);
	return cut;
}

const struct actor *part_actor(const struct actor_time *part, struct actor *spare)
{
	if (!part->is_of_tenant)
		return part->actor;
	*spare = actor_rest_of_tenant(part->actor);
	return spare;
}
