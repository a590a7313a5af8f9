// SPDX-License-Identifier: GPL-2.0-only
/* The names here are the format: add to them, and never change one. */
#include "record/workload.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "record/field_macros.h"

#define MOST_NS (INT64_MAX / 2)

/* The counts come first, as a column whose values all agree is written as one value. */
struct counts {
	int nr_actors, nr_rows;
};

struct stored_row {
	int thread, cpu;
	enum measure measure;
	int actor;
	uint64_t ns, slack_ns;
};

static const char *const reasons[] = {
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

static const char *const measures[] = {
	[MEASURE_RAN] = "ran",
	[MEASURE_BESIDE] = "beside",
	[MEASURE_INTERRUPTED] = "interrupted",
	[MEASURE_WAITED] = "waited",
	[MEASURE_THROTTLED] = "throttled",
	[MEASURE_LONGEST_WAIT] = "longest-wait",
	NULL,
};

/* clang-format off */
#define OF struct workload_time
static const struct field workload_fields[] = {
	FIELD(name, TEXT),
	CHOICE(untraced, reasons),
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
	FIELD(nr_actors, SIGNED, .required = true, .most = MOST_ACTORS),
	FIELD(nr_rows, SIGNED, .required = true, .most = 2L * MOST_ROWS),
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
	FIELD(measure, CHOICE, .required = true, .choices = measures),
	FIELD(actor, SIGNED, .least = NO_ACTOR, .unknown = NO_ACTOR),
	FIELD(ns, UNSIGNED, .required = true, .most = MOST_NS),
	FIELD(slack_ns, UNSIGNED, .most = MOST_NS),
	{},
};

/* clang-format on */

struct json_object *workload_write(const struct workload_time *workload)
{
	const struct thread_times *times = &workload->times;
	struct json_object *object = fields_write(workload_fields, ROWS(workload, 1));
	struct stored_row *rows = must_calloc(times->nr_rows, sizeof(*rows));

	for_each_thread_row(row, times)
		rows[row - times->rows] = (struct stored_row){
			row->thread,	      row->cpu,
			row->measure,	      row->actor,
			llround(row->ns.min), llround(row->ns.max - row->ns.min),
		};
	json_put(object, "nr_actors", json_count((long)times->nr_actors));
	json_put(object, "nr_rows", json_count((long)times->nr_rows));
	if (times->nr_actors)
		json_put(object, "actors",
			 fields_write(actor_fields, ROWS(times->actors, (int)times->nr_actors)));
	if (times->nr_rows)
		json_put(object, "rows", fields_write(row_fields, ROWS(rows, (int)times->nr_rows)));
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
	struct thread_times *times = &sample->workload->times;
	bool needs_actor = row->measure == MEASURE_BESIDE || row->measure == MEASURE_INTERRUPTED;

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
				     row->measure,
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

bool workload_read(struct sample *sample, struct json_object *object, struct damage *damage)
{
	struct counts counts;

	if (!object)
		return true;
	sample->workload = must_calloc(1, sizeof(*sample->workload));
	if (!fields_read(workload_fields, ROWS(sample->workload, 1), object, damage) ||
	    !fields_read(count_fields, ROWS(&counts, 1), object, damage) ||
	    !read_times(sample, counts, object, damage))
		return damaged_in(damage, "workload");
	cpuset_and(&sample->workload->pinned, &sample->machine.present);
	cpuset_and(&sample->workload->allowed, &sample->machine.present);
	return true;
}
