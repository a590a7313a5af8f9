/* SPDX-License-Identifier: GPL-2.0-only */
/* What unit tests start from: a composed Skylake server, and a folder of composed files. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "account/account.h"
#include "advise/advise.h"
#include "probe/root.h"

enum {
	POLL,
	C1,
	C1E,
	C6,
	NR_SKYLAKE_STATES
};

/* A running machine under legacy IBRS with no limits; neighbouring CPUs share a core. */
void fixture_machine(struct machine *machine, int nr_cpus, int threads);

/* A sample at @ns in which every CPU is watched, and every counter is 0. */
struct sample *fixture_sample(const struct machine *machine, uint64_t ns, bool traced);

/* Judges all CPUs at the usual threshold. */
struct report *fixture_report(const struct sample *before, const struct sample *after);

const struct finding *fixture_finding(const struct report *report, enum finding_id id);

/* A time of the report, or one of its bounds, in seconds. */
#define assert_seconds(ns, seconds) assert_float_equal((ns) / NSEC_PER_SEC, seconds, 1e-6)

/* As cmocka's setup and teardown: the state is the path of a temporary folder. */
int fixture_make_folder(void **state);
int fixture_remove_folder(void **state);
void fixture_write(const char *folder, const char *path, const char *text);

#endif
