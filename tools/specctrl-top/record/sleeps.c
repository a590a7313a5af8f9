// SPDX-License-Identifier: GPL-2.0-only
/* The names here are the format: add to them, and never change one. */
#include "record/sleeps.h"

#include "lib/fail.h"
#include "record/field_macros.h"
#include "record/workload.h"

/* clang-format off */
#define OF struct sleeps
static const struct field sleeps_fields[] = {
	CHOICE(untraced, untraced_reasons),
	FIELD(refusal, TEXT),
	FIELD(lost, UNSIGNED, .most = UINT32_MAX),
	FIELD(nr_rows, SIGNED, .required = true, .most = MAX_SLEEP_ROWS),
	{},
};

#undef OF
#define OF struct waker
static const struct field waker_fields[] = {
	CHOICE(kind, waker_kinds),
	FIELD(name, TEXT),
	FIELD(irq, SIGNED, .least = NO_IRQ, .unknown = NO_IRQ),
	STRUCT("thread", thread, thread_fields),
	{},
};

#undef OF
#define OF struct sleep_row
static const struct field row_fields[] = {
	FIELD(cpu, SIGNED, .required = true, .most = CPU_LIMIT - 1),
	FIELD(state, SIGNED, .required = true, .most = NR_STATES - 1),
	FIELD(from_us, SIGNED, .required = true, .most = UINT32_MAX),
	STRUCT("waker", waker, waker_fields),
	NAMED("count", sum.count, FIELD_UNSIGNED, .required = true, .least = 1, .most = 1L << 40),
	NAMED("ns", sum.ns, FIELD_UNSIGNED, .required = true, .most = 1L << 56),
	{},
};

/* clang-format on */

struct json_object *sleeps_write(const struct sleeps *sleeps)
{
	struct json_object *object = fields_write(sleeps_fields, ROWS(sleeps, 1));

	if (sleeps->nr_rows)
		json_put(object, "rows",
			 fields_write(row_fields, ROWS(sleeps->rows, sleeps->nr_rows)));
	return object;
}

static bool read_rows(struct sample *sample, struct json_object *table, struct damage *damage)
{
	struct sleeps *sleeps = sample->sleeps;

	sleeps->rows = must_calloc(sleeps->nr_rows, sizeof(*sleeps->rows));
	if (!table && sleeps->nr_rows)
		return damaged(damage, "is missing");
	if (!fields_read(row_fields, ROWS(sleeps->rows, sleeps->nr_rows), table, damage))
		return false;
	for (int i = 0; i < sleeps->nr_rows; i++)
		if (!cpuset_has(&sample->machine.present, sleeps->rows[i].cpu))
			return damaged(damage, "name CPU %d, which is not present",
				       sleeps->rows[i].cpu);
	sleeps_tidy(sleeps);
	return true;
}

bool sleeps_read(struct sample *sample, struct json_object *object, struct damage *damage)
{
	if (!object)
		return true;
	sample->sleeps = must_calloc(1, sizeof(*sample->sleeps));
	if (fields_read(sleeps_fields, ROWS(sample->sleeps, 1), object, damage) &&
	    (read_rows(sample, json_object_object_get(object, "rows"), damage) ||
	     damaged_in(damage, "rows")))
		return true;
	return damaged_in(damage, "sleeps");
}
