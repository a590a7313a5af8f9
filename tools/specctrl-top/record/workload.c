// SPDX-License-Identifier: GPL-2.0-only
/* The names here are the format: add to them, and never change one. */
#include "record/workload.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "record/field_macros.h"

#define MAX_NS (INT64_MAX / 2)

/* The counts come first, as a column whose values all agree is written as one value. */
struct counts {
	int nr_actors, nr_rows;
};

struct stored_row {
	int thread, cpu;
	enum figure figure;
	int actor;
	uint64_t ns, slack_ns;
};

const char *const untraced_reasons[] = {
	[UNTRACED_NEVER] = "no",
	[UNTRACED_DENIED] = "denied",
	[UNTRACED_NO_BTF] = "no-btf",
	[UNTRACED_REFUSED] = "refused",
	NULL,
};

static const char *const kinds[] = {
	[ACTOR_UNKNOWN] = "unknown",
	[ACTOR_OTHER] = "other",
	[ACTOR_THREAD] = "thread",
	[ACTOR_GUEST] = "guest",
	[ACTOR_IRQ] = "irq",
	[ACTOR_IDLE] = "idle",
	[ACTOR_IDLE_THREAD] = "idle-thread",
	NULL,
};

static const char *const figures[] = {
	[FIGURE_RAN] = "ran",
	[FIGURE_BESIDE] = "beside",
	[FIGURE_INTERRUPTED] = "interrupted",
	[FIGURE_WAITED] = "waited",
	[FIGURE_THROTTLED] = "throttled",
	[FIGURE_LONGEST_WAIT] = "longest-wait",
	NULL,
};

/* clang-format off */
#define OF struct workload_time
static const struct field workload_fields[] = {
	FIELD(name, TEXT),
	FIELD(is_everything, BOOLEAN),
	CHOICE(untraced, untraced_reasons),
	FIELD(waits_unknown, BOOLEAN),
	FIELD(throttling_unknown, BOOLEAN),
	FIELD(lost_waits, UNSIGNED, .most = UINT32_MAX),
	FIELD(nr_threads, UNSIGNED, .most = UINT32_MAX),
	FIELD(pinned, CPUS),
	FIELD(allowed, CPUS),
	{},
};

#undef OF
#define OF struct counts
static const struct field count_fields[] = {
	FIELD(nr_actors, SIGNED, .required = true, .most = MAX_ACTORS),
	FIELD(nr_rows, SIGNED, .required = true, .most = 2L * MAX_ROWS),
	{},
};

#undef OF
#define OF struct actor
static const struct field actor_fields[] = {
	CHOICE(kind, kinds),
	STRUCT("thread", thread, thread_fields),
	FIELD(born, UNSIGNED),
	FIELD(parent, SIGNED),
	FIELD(process_comm, TEXT),
	FIELD(cgroup, TEXT),
	FIELD(name, TEXT),
	FIELD(irq, SIGNED, .least = NO_IRQ),
	FIELD(state, SIGNED, .most = NR_STATES - 1),
	{},
};

#undef OF
#define OF struct stored_row
static const struct field row_fields[] = {
	FIELD(thread, SIGNED, .required = true),
	FIELD(cpu, SIGNED, .required = true, .least = ANY_CPU),
	NAMED("measure", figure, FIELD_CHOICE, .required = true, .choices = figures),
	FIELD(actor, SIGNED, .least = NO_ACTOR, .unknown = NO_ACTOR),
	FIELD(ns, UNSIGNED, .required = true, .most = MAX_NS),
	FIELD(slack_ns, UNSIGNED, .most = MAX_NS),
	{},
};

#undef OF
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
	{},
};

#undef OF
#define OF struct numa_node
static const struct field node_fields[] = {
	FIELD(cpus, CPUS),
	{},
};

/* clang-format on */

static void write_table(const struct field *fields, struct rows rows, struct json_object *object,
			const char *name)
{
	if (rows.count)
		json_put(object, name, fields_write(fields, rows));
}

static struct json_object *write_placements(const struct placements *all)
{
	struct json_object *object = fields_write(placements_fields, ROWS(all, 1));

	write_table(placement_fields, ROWS(all->list, all->count), object, "list");
	write_table(quota_fields, ROWS(all->quotas, all->nr_quotas), object, "quotas");
	write_table(node_fields, ROWS(all->nodes, all->nr_nodes), object, "nodes");
	return object;
}

struct json_object *workload_write(const struct workload_time *workload)
{
	const struct thread_table *times = &workload->times;
	struct json_object *object = fields_write(workload_fields, ROWS(workload, 1));
	struct stored_row *rows = must_calloc(times->nr_rows, sizeof(*rows));

	for_each_thread_row(row, times)
		rows[row - times->rows] = (struct stored_row){
			row->thread,	      row->cpu,
			row->figure,	      row->actor,
			llround(row->ns.min), llround(row->ns.max - row->ns.min),
		};
	json_put(object, "nr_actors", json_count((long)times->nr_actors));
	json_put(object, "nr_rows", json_count((long)times->nr_rows));
	write_table(actor_fields, ROWS(times->actors, (int)times->nr_actors), object, "actors");
	write_table(row_fields, ROWS(rows, (int)times->nr_rows), object, "rows");
	if (workload->placements.count)
		json_put(object, "placements", write_placements(&workload->placements));
	free(rows);
	return object;
}

static bool read_table(const struct field *fields, struct rows rows, struct json_object *object,
		       const char *name, struct damage *damage)
{
	struct json_object *table = json_object_object_get(object, name);

	if (!table && rows.count)
		damaged(damage, "is missing");
	else if (fields_read(fields, rows, table, damage))
		return true;
	return damaged_in(damage, name);
}

static bool add_row(struct sample *sample, const struct stored_row *row, struct damage *damage)
{
	struct thread_table *times = &sample->workload->times;
	bool needs_actor = row->figure == FIGURE_BESIDE || row->figure == FIGURE_INTERRUPTED;

	if (row->thread >= (int)times->nr_actors || row->actor >= (int)times->nr_actors)
		return damaged(damage, "name an actor that is not there");
	if (times->actors[row->thread].kind != ACTOR_THREAD &&
	    times->actors[row->thread].kind != ACTOR_OTHER)
		return damaged(damage, "give time to an actor that is no thread");
	if (needs_actor != (row->actor != NO_ACTOR))
		return damaged(damage, "need an actor for beside and interrupted, and only then");
	if (row->cpu == ANY_CPU ?
		    needs_actor :
		    !cpuset_has(&sample->machine.present, MIN(row->cpu, CPU_LIMIT - 1)))
		return damaged(damage, "name CPU %d, which is not present", row->cpu);

	times_add_row(times, (struct thread_row){
				     row->thread,
				     row->cpu,
				     row->figure,
				     row->actor,
				     { (double)row->ns, (double)(row->ns + row->slack_ns) } });
	return true;
}

static bool read_times(struct sample *sample, struct counts counts, struct json_object *object,
		       struct damage *damage)
{
	struct actor *actors = must_calloc(counts.nr_actors, sizeof(*actors));
	struct stored_row *rows = must_calloc(counts.nr_rows, sizeof(*rows));
	bool good = read_table(actor_fields, ROWS(actors, counts.nr_actors), object, "actors",
			       damage) &&
		    read_table(row_fields, ROWS(rows, counts.nr_rows), object, "rows", damage);

	for (int i = 0; good && i < counts.nr_actors; i++)
		times_add_actor(&sample->workload->times, &actors[i]);
	for (int i = 0; good && i < counts.nr_rows; i++)
		good = add_row(sample, &rows[i], damage) || damaged_in(damage, "rows");
	free(rows);
	free(actors);
	return good;
}

static bool read_placements(struct placements *all, struct json_object *object,
			    struct damage *damage)
{
	if (!fields_read(placements_fields, ROWS(all, 1), object, damage)) {
		*all = (struct placements){};
		return damaged_in(damage, "placements");
	}
	all->list = must_calloc(all->count, sizeof(*all->list));
	all->quotas = must_calloc(all->nr_quotas, sizeof(*all->quotas));
	all->nodes = must_calloc(all->nr_nodes, sizeof(*all->nodes));
	return (read_table(placement_fields, ROWS(all->list, all->count), object, "list", damage) &&
		read_table(quota_fields, ROWS(all->quotas, all->nr_quotas), object, "quotas",
			   damage) &&
		read_table(node_fields, ROWS(all->nodes, all->nr_nodes), object, "nodes",
			   damage)) ||
	       damaged_in(damage, "placements");
}

bool workload_read(struct sample *sample, struct json_object *object, struct damage *damage)
{
	struct counts counts;

	if (!object)
		return true;
	sample->workload = must_calloc(1, sizeof(*sample->workload));
	if (!fields_read(workload_fields, ROWS(sample->workload, 1), object, damage) ||
	    !fields_read(count_fields, ROWS(&counts, 1), object, damage) ||
	    !read_times(sample, counts, object, damage) ||
	    !read_placements(&sample->workload->placements,
			     json_object_object_get(object, "placements"), damage))
		return damaged_in(damage, "workload");
	cpuset_and(&sample->workload->pinned, &sample->machine.present);
	cpuset_and(&sample->workload->allowed, &sample->machine.present);
	return true;
}
