// SPDX-License-Identifier: GPL-2.0-only
/* The names here are the format: add to them, and never change one. */
#include "record/survey.h"

#include "lib/fail.h"
#include "record/field_macros.h"
#include "record/thread_table.h"

static const char *const kubelet_policies[] = {
	[KUBELET_UNKNOWN] = "unknown",
	[KUBELET_NONE] = "none",
	[KUBELET_STATIC] = "static",
	NULL,
};

/* clang-format off */
#define OF struct survey
static const struct field survey_fields[] = {
	FIELD(saw_everyone, BOOLEAN),
	FIELD(roaming, CPUS),
	FIELD(nr_residents, SIGNED, .most = MAX_RESIDENTS),
	FIELD(unlisted, CPUS),
	CHOICE(kubelet, kubelet_policies),
	FIELD(reserved, CPUS),
	FIELD(exclusive, CPUS),
	FIELD(has_unified_cpusets, BOOLEAN),
	FIELD(workqueues, CPUS),
	FIELD(nr_rps, SIGNED, .most = MAX_RPS_QUEUES),
	FIELD(rt_runtime_us, SIGNED, .least = -1, .most = INT32_MAX),
	FIELD(rt_period_us, SIGNED, .most = INT32_MAX),
	FIELD(own_cpu, SIGNED),
	FIELD(own_permille, SIGNED, .most = 1000),
	{},
};

#undef OF
#define OF struct resident
static const struct field resident_fields[] = {
	STRUCT("actor", actor, actor_fields),
	FIELD(nr_threads, SIGNED),
	FIELD(has_strangers, BOOLEAN),
	FIELD(affinity, CPUS),
	{},
};

#undef OF
#define OF struct rps_queue
static const struct field rps_fields[] = {
	FIELD(device, TEXT),
	FIELD(number, SIGNED, .least = ALL_QUEUES),
	FIELD(cpus, CPUS),
	{},
};

/* clang-format on */

struct json_object *survey_write(const struct survey *survey)
{
	struct json_object *object = fields_write(survey_fields, ROWS(survey, 1));

	fields_write_table(resident_fields, ROWS(survey->residents, survey->nr_residents), object,
			   "residents");
	fields_write_table(rps_fields, ROWS(survey->rps, survey->nr_rps), object, "rps");
	return object;
}

bool survey_decode(struct survey *survey, struct json_object *object, struct damage *damage)
{
	if (!fields_read(survey_fields, ROWS(survey, 1), object, damage)) {
		*survey = (struct survey){};
		return damaged_in(damage, "survey");
	}
	survey->residents = must_calloc(survey->nr_residents, sizeof(*survey->residents));
	survey->rps = must_calloc(survey->nr_rps, sizeof(*survey->rps));
	return (fields_read_table(resident_fields, ROWS(survey->residents, survey->nr_residents),
				  object, "residents", damage) &&
		fields_read_table(rps_fields, ROWS(survey->rps, survey->nr_rps), object, "rps",
				  damage)) ||
	       damaged_in(damage, "survey");
}
