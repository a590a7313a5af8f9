// SPDX-License-Identifier: GPL-2.0-only
/* The names here are the format: add to them, and never change one. */
#include "record/thread_table.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "record/field_macros.h"
#include "record/tables.h"

#define MAX_NS	   (INT64_MAX / 2)
#define MAX_ACTORS 16384
#define MAX_ROWS   160000

/* The counts come first, as a column whose values all agree is written as one value. */
struct head {
	int nr_actors, nr_rows, nr_stalls;
	struct cpuset allowed;
	struct unnamed_time unnamed;
	uint64_t unnamed_born;
};

enum row_kind {
	ROW_RAN, /* beside what, is not known */
	ROW_BESIDE,
	ROW_INTERRUPTED,
	ROW_WAITED,
	ROW_STALLED,

	/*
	 * Only a recording whose waits have no actor has these. The first is a part of ROW_WAITED.
	 */
	ROW_THROTTLED,
	ROW_LONGEST_WAIT,
};

struct stored_row {
	int thread, cpu;
	enum row_kind measure;
	int actor;
	uint64_t ns, slack_ns, longest_ns;
	uint32_t count;
	int least_us;
};

static const char *const kinds[] = {
	[ACTOR_UNKNOWN] = "unknown",
	[ACTOR_OTHER] = "other",
	[ACTOR_THREAD] = "thread",
	[ACTOR_GUEST] = "guest",
	[ACTOR_IRQ] = "irq",
	[ACTOR_IDLE] = "idle",
	[ACTOR_IDLE_THREAD] = "idle-thread",
	[ACTOR_CHILDREN] = "children",
	[ACTOR_QUOTA] = "quota",
	[ACTOR_RT_BUDGET] = "rt-budget",
	[ACTOR_FAIR_SERVER] = "fair-server",
	NULL,
};

static const char *const measures[] = {
	[ROW_RAN] = "ran",
	[ROW_BESIDE] = "beside",
	[ROW_INTERRUPTED] = "interrupted",
	[ROW_WAITED] = "waited",
	[ROW_STALLED] = "stalled",
	[ROW_THROTTLED] = "throttled",
	[ROW_LONGEST_WAIT] = "longest-wait",
	NULL,
};

/* clang-format off */
#define OF struct unnamed_time
static const struct field unnamed_fields[] = {
	FIELD(ran_ns, UNSIGNED, .most = MAX_NS),
	FIELD(waited_ns, UNSIGNED, .most = MAX_NS),
	FIELD(exposed_ns, UNSIGNED, .most = MAX_NS),
	{},
};

#undef OF
#define OF struct head
static const struct field head_fields[] = {
	FIELD(nr_actors, SIGNED, .required = true, .most = MAX_ACTORS),
	FIELD(nr_rows, SIGNED, .required = true, .most = MAX_ROWS),
	FIELD(nr_stalls, SIGNED, .most = MAX_STALLS),
	FIELD(allowed, CPUS),
	STRUCT("unnamed", unnamed, unnamed_fields),
	FIELD(unnamed_born, UNSIGNED),
	{},
};

#undef OF
#define OF struct tenant
static const struct field tenant_fields[] = {
	CHOICE(kind, tenant_kind_ids),
	FIELD(name, TEXT),
	FIELD(container, TEXT),
	{},
};

#undef OF
#define OF struct spawner
static const struct field spawner_fields[] = {
	FIELD(pid, SIGNED),
	FIELD(born, UNSIGNED),
	FIELD(comm, TEXT),
	{},
};

#undef OF
#define OF struct actor
const struct field actor_fields[] = {
	CHOICE(kind, kinds),
	STRUCT("thread", thread, thread_fields),
	FIELD(born, UNSIGNED),
	FIELD(parent, SIGNED),
	FIELD(process_comm, TEXT),
	FIELD(cgroup, TEXT),
	STRUCT("tenant", tenant, tenant_fields),
	CHOICE(policy, policy_ids),
	FIELD(priority, SIGNED, .least = -20, .most = 99),
	FIELD(exited, BOOLEAN),
	STRUCT("spawner", spawner, spawner_fields),
	STRUCT("unnamed", unnamed, unnamed_fields),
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
	FIELD(measure, CHOICE, .required = true, .choices = measures),
	FIELD(actor, SIGNED, .least = NO_ACTOR, .unknown = NO_ACTOR),
	FIELD(ns, UNSIGNED, .required = true, .most = MAX_NS),
	FIELD(slack_ns, UNSIGNED, .most = MAX_NS),
	FIELD(count, UNSIGNED),
	FIELD(longest_ns, UNSIGNED, .most = MAX_NS),
	FIELD(least_us, SIGNED),
	{},
};

#undef OF
#define OF struct stall_part
static const struct field part_fields[] = {
	FIELD(actor, SIGNED, .least = NO_ACTOR),
	FIELD(ns, UNSIGNED, .most = MAX_NS / MAX_STALL_PARTS),
	{},
};

#undef OF
#define OF struct stall
static const struct field stall_fields[] = {
	NAMED("thread", who, FIELD_SIGNED, .required = true),
	FIELD(cpu, SIGNED, .required = true),
	FIELD(began_ns, UNSIGNED, .required = true),
	FIELD(wall_ns, UNSIGNED, .most = MAX_NS),
	FIELD(ns, UNSIGNED, .required = true, .least = 1, .most = MAX_NS),
	FIELD(goes_on, BOOLEAN),
	NAMED("behind", behind.parts, FIELD_ARRAY, .members = part_fields,
	      .element_size = sizeof(struct stall_part)),
	NAMED("sibling", sibling.parts, FIELD_ARRAY, .members = part_fields,
	      .element_size = sizeof(struct stall_part)),
	{},
};

/* clang-format on */

static struct stored_row store_row(const struct thread_row *row)
{
	static const enum row_kind row_kinds[] = {
		[THREAD_RUNNING] = ROW_BESIDE,	[THREAD_INTERRUPTED] = ROW_INTERRUPTED,
		[THREAD_RUNNABLE] = ROW_WAITED, [THREAD_THROTTLED] = ROW_WAITED,
		[THREAD_STALLED] = ROW_STALLED,
	};
	bool alone = row->state == THREAD_RUNNING && row->other == NO_ACTOR;

	return (struct stored_row){
		.thread = row->who,
		.cpu = row->cpu,
		.measure = alone ? ROW_RAN : row_kinds[row->state],
		.actor = row->other,
		.ns = llround(row->ns.min),
		.slack_ns = llround(row->ns.max - row->ns.min),
		.longest_ns = llround(row->longest_ns),
		.count = row->count,
		.least_us = row->detail,
	};
}

void thread_table_write(const struct thread_table *table, struct json_object *object, bool packed)
{
	struct head head = { (int)table->nr_actors, (int)table->nr_rows, (int)table->stalls.count,
			     table->allowed,	    table->unnamed,	 table->unnamed_born };
	struct json_object *counts = fields_write(head_fields, ROWS(&head, 1));
	struct stored_row *rows = must_calloc(table->nr_rows, sizeof(*rows));

	for (const struct field *field = head_fields; field->name; field++)
		if (json_object_object_get(counts, field->name))
			json_put(object, field->name,
				 json_object_get(json_object_object_get(counts, field->name)));
	json_object_put(counts);

	for_each_thread_row(row, table)
		rows[row - table->rows] = store_row(row);
	table_write(actor_fields, ROWS(table->actors, head.nr_actors), object, "actors", packed);
	table_write(row_fields, ROWS(rows, head.nr_rows), object, "rows", packed);
	table_write(stall_fields, ROWS(table->stalls.list, head.nr_stalls), object, "stalls",
		    packed);
	free(rows);
}

struct table_reader {
	struct thread_table *table;
	const struct cpuset *present;
	int nr_actors; /* that the recording has; a quota with no name follows them */
	struct damage *damage;
};

static bool check_actor(const struct table_reader *reader, int actor)
{
	return actor < reader->nr_actors ||
	       damaged(reader->damage, "name an actor that is not there");
}

static bool check_thread(const struct table_reader *reader, int thread, int cpu)
{
	if (!check_actor(reader, thread))
		return false;
	if (!actor_is_of(&reader->table->actors[thread], BIT(ACTOR_THREAD) | BIT(ACTOR_OTHER)))
		return damaged(reader->damage, "give time to an actor that is no thread");
	return cpu == ANY_CPU || cpuset_has(reader->present, MIN(cpu, CPU_LIMIT - 1)) ||
	       damaged(reader->damage, "name CPU %d, which is not present", cpu);
}

static bool check_row(const struct table_reader *reader, const struct stored_row *row)
{
	bool needs_actor = row->measure == ROW_BESIDE || row->measure == ROW_INTERRUPTED;

	if (!check_thread(reader, row->thread, row->cpu) || !check_actor(reader, row->actor))
		return false;
	if (row->measure != ROW_WAITED && needs_actor != (row->actor != NO_ACTOR))
		return damaged(
			reader->damage,
			"need an actor for beside and interrupted, and may have one for waited");
	if (row->cpu == ANY_CPU && needs_actor && cpuset_empty(&reader->table->allowed))
		return damaged(reader->damage, "name CPU -1, which is not present");
	return true;
}

static void add_row(const struct table_reader *reader, const struct stored_row *stored)
{
	struct thread_row row = {
		.who = stored->thread,
		.state = THREAD_RUNNABLE,
		.other = stored->actor,
		.cpu = stored->cpu,
		.ns = { (double)stored->ns, (double)(stored->ns + stored->slack_ns) },
		.count = stored->count,
		.longest_ns = (double)stored->longest_ns,
	};

	switch (stored->measure) {
	case ROW_RAN:
	case ROW_BESIDE:
		row.state = THREAD_RUNNING;
		break;
	case ROW_INTERRUPTED:
		row.state = THREAD_INTERRUPTED;
		break;
	case ROW_WAITED:
		if (actor_is_of(table_actor(reader->table, row.other), BUDGET_KINDS))
			row.state = THREAD_THROTTLED;
		break;
	case ROW_STALLED:
		row.state = THREAD_STALLED;
		row.detail = stored->least_us;
		break;
	case ROW_THROTTLED:
		row.ns = (struct span){ -row.ns.min, -row.ns.max };
		table_add_row(reader->table, row);
		row.ns = (struct span){ -row.ns.min, -row.ns.max };
		row.state = THREAD_THROTTLED;
		row.other = reader->nr_actors;
		break;
	case ROW_LONGEST_WAIT:
		row.longest_ns = row.ns.max;
		row.ns = SPAN_NONE;
		break;
	}
	table_add_row(reader->table, row);
}

static bool read_rows(const struct table_reader *reader, int count, struct json_object *object)
{
	struct stored_row *rows = must_calloc(count, sizeof(*rows));
	bool good = table_read(row_fields, ROWS(rows, count), object, "rows", reader->damage);

	for (int i = 0; good && i < count; i++) {
		good = check_row(reader, &rows[i]) || damaged_in(reader->damage, "rows");
		if (good)
			add_row(reader, &rows[i]);
	}
	free(rows);
	return good;
}

static bool check_strip(const struct table_reader *reader, const struct stall *stall,
			const struct stall_strip *strip)
{
	uint64_t ns = 0;

	for_each_stall_part(part, strip) {
		if (!check_actor(reader, part->actor))
			return false;
		ns += part->ns;
	}
	return ns == stall->ns || (!ns && strip == &stall->sibling) ||
	       damaged(reader->damage, "have parts that do not add up to their length");
}

static bool read_stalls(const struct table_reader *reader, int count, struct json_object *object)
{
	struct stall *stalls = must_calloc(count, sizeof(*stalls));
	bool good = table_read(stall_fields, ROWS(stalls, count), object, "stalls", reader->damage);

	for (const struct stall *stall = stalls; good && stall < stalls + count; stall++) {
		good = (check_thread(reader, stall->who, stall->cpu) &&
			check_strip(reader, stall, &stall->behind) &&
			check_strip(reader, stall, &stall->sibling)) ||
		       damaged_in(reader->damage, "stalls");
		stalls_add(&reader->table->stalls, stall);
	}
	free(stalls);
	return good;
}

static bool read_actors(const struct table_reader *reader, struct json_object *object)
{
	struct thread_table *table = reader->table;

	for (int i = 0; i <= reader->nr_actors; i++)
		table_add_actor(table, &(struct actor){ ACTOR_QUOTA });
	return table_read(actor_fields, ROWS(table->actors, reader->nr_actors), object, "actors",
			  reader->damage);
}

bool thread_table_read(struct thread_table *table, const struct cpuset *present,
		       struct json_object *object, struct damage *damage)
{
	struct table_reader reader = { table, present, .damage = damage };
	struct head head;

	if (!fields_read(head_fields, ROWS(&head, 1), object, damage))
		return false;
	*table = (struct thread_table){ .allowed = head.allowed,
					.unnamed = head.unnamed,
					.unnamed_born = head.unnamed_born };
	cpuset_and(&table->allowed, present);
	reader.nr_actors = head.nr_actors;
	if (!read_actors(&reader, object) || !read_rows(&reader, head.nr_rows, object) ||
	    !read_stalls(&reader, head.nr_stalls, object))
		return false;

	/* Merging takes the throttled time out of the waiting, of which it should be a part. */
	table_merge(table);
	for (size_t i = 0; i < table->nr_rows; i++) {
		struct span *ns = &table->rows[i].ns;

		*ns = (struct span){ clamp_to(ns->min, greater(ns->max, 0)), greater(ns->max, 0) };
	}
	return true;
}
