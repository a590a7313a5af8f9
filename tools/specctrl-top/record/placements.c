// SPDX-License-Identifier: GPL-2.0-only
/* The names here are the format: add to them, and never change one. */
#include "record/placements.h"

#include "lib/fail.h"
#include "record/field_macros.h"
#include "record/survey.h"
#include "record/thread_table.h"

/* clang-format off */
#define OF struct placements
static const struct field placements_fields[] = {
	FIELD(count, SIGNED, .most = MAX_PLACEMENTS),
	FIELD(nr_quotas, SIGNED, .most = MAX_QUOTAS),
	FIELD(nr_nodes, SIGNED, .most = MAX_NODES),
	FIELD(irqbalance, SIGNED),
	{},
};

#undef OF
#define OF struct placement
static const struct field placement_fields[] = {
	STRUCT("actor", actor, actor_fields),
	FIELD(gone, BOOLEAN),
	FIELD(immovable, BOOLEAN),
	FIELD(affinity, CPUS),
	FIELD(permitted, CPUS),
	FIELD(limited_by, TEXT),
	FIELD(cpu_cgroup, TEXT),
	FIELD(autogroup, SIGNED),
	FIELD(group, TEXT),
	FIELD(group_folder, TEXT),
	FIELD(group_processes, SIGNED),
	FIELD(group_threads, SIGNED),
	FIELD(group_pinned, SIGNED),
	FIELD(has_cpuset, BOOLEAN),
	FIELD(group_cpus, CPUS),
	FIELD(group_permitted, CPUS),
	STRUCT("ssbd_from", ssbd_from, thread_fields),
	FIELD(ssbd_by_seccomp, BOOLEAN),
	{},
};

#undef OF
#define OF struct quota
static const struct field quota_fields[] = {
	FIELD(cgroup, TEXT),
	FIELD(quota_us, SIGNED, .most = 1L << 44),
	FIELD(period_us, SIGNED, .required = true, .least = 1, .most = 1000000),
	FIELD(was_reached, BOOLEAN),
	FIELD(folder, TEXT),
	FIELD(is_v1, BOOLEAN),
	FIELD(weight, SIGNED, .most = 1L << 18),
	FIELD(has_burst, BOOLEAN),
	FIELD(burst_us, SIGNED, .most = 1L << 44),
	FIELD(bars_realtime, BOOLEAN),
	{},
};

#undef OF
#define OF struct numa_node
static const struct field node_fields[] = {
	FIELD(cpus, CPUS),
	{},
};

/* clang-format on */

struct json_object *placements_write(const struct placements *all)
{
	struct json_object *object = fields_write(placements_fields, ROWS(all, 1));

	fields_write_table(placement_fields, ROWS(all->list, all->count), object, "list");
	fields_write_table(quota_fields, ROWS(all->quotas, all->nr_quotas), object, "quotas");
	fields_write_table(node_fields, ROWS(all->nodes, all->nr_nodes), object, "nodes");
	json_put(object, "survey", survey_write(&all->survey));
	return object;
}

bool placements_read(struct placements *all, struct json_object *object, struct damage *damage)
{
	if (!fields_read(placements_fields, ROWS(all, 1), object, damage)) {
		*all = (struct placements){};
		return damaged_in(damage, "placements");
	}
	all->list = must_calloc(all->count, sizeof(*all->list));
	all->quotas = must_calloc(all->nr_quotas, sizeof(*all->quotas));
	all->nodes = must_calloc(all->nr_nodes, sizeof(*all->nodes));
	return (fields_read_table(placement_fields, ROWS(all->list, all->count), object, "list",
				  damage) &&
		fields_read_table(quota_fields, ROWS(all->quotas, all->nr_quotas), object, "quotas",
				  damage) &&
		fields_read_table(node_fields, ROWS(all->nodes, all->nr_nodes), object, "nodes",
				  damage) &&
		survey_decode(&all->survey, json_object_object_get(object, "survey"), damage)) ||
	       damaged_in(damage, "placements");
}
