// SPDX-License-Identifier: GPL-2.0-only
/* The names here are the format: add to them, and never change one. */
#include "record/workload.h"

#include "lib/fail.h"
#include "record/field_macros.h"
#include "record/placements.h"
#include "record/thread_table.h"

const char *const untraced_reasons[] = {
	[UNTRACED_NEVER] = "no",
	[UNTRACED_DENIED] = "denied",
	[UNTRACED_NO_BTF] = "no-btf",
	[UNTRACED_REFUSED] = "refused",
	NULL,
};

/* clang-format off */
#define OF struct workload_time
static const struct field workload_fields[] = {
	FIELD(name, TEXT),
	FIELD(near_names, TEXT),
	FIELD(is_everything, BOOLEAN),
	CHOICE(untraced, untraced_reasons),
	FIELD(refusal, TEXT),
	FIELD(waits_unknown, BOOLEAN),
	FIELD(throttling_unknown, BOOLEAN),
	FIELD(has_stalls, BOOLEAN),
	FIELD(lost_waits, UNSIGNED, .most = UINT32_MAX),
	FIELD(lock_timeouts, UNSIGNED, .most = UINT32_MAX),
	FIELD(nr_threads, UNSIGNED, .most = UINT32_MAX),
	FIELD(pinned, CPUS),
	{},
};

/* clang-format on */

struct json_object *workload_write(const struct workload_time *workload, bool packed)
{
	struct json_object *object = fields_write(workload_fields, ROWS(workload, 1));

	thread_table_write(&workload->times, object, packed);
	if (workload->placements.count)
		json_put(object, "placements", placements_write(&workload->placements));
	return object;
}

bool workload_read(struct sample *sample, struct json_object *object, struct damage *damage)
{
	struct workload_time *workload;

	if (!object)
		return true;
	workload = must_calloc(1, sizeof(*workload));
	sample->workload = workload;
	if (!fields_read(workload_fields, ROWS(workload, 1), object, damage) ||
	    !thread_table_read(&workload->times, &sample->machine.present, object, damage) ||
	    !placements_read(&workload->placements, json_object_object_get(object, "placements"),
			     damage))
		return damaged_in(damage, "workload");
	cpuset_and(&workload->pinned, &sample->machine.present);
	return true;
}
