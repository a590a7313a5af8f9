// SPDX-License-Identifier: GPL-2.0-only
/* The exported series, on composed intervals. */
#include <stdlib.h>

#include "fixture.h"
#include "lib/text.h"
#include "view/data/prometheus.h"

/* Two seconds of four CPUs. CPU 0 runs throughout; CPU 1 idles in C1 for three quarters. */
struct scene {
	struct sample *before, *after;
	char *text;
};

static int set_up(void **state)
{
	static struct scene scene;
	struct machine machine;

	fixture_machine(&machine, 4, 2);
	scene = (struct scene){ fixture_sample(&machine, NSEC_PER_SEC, true),
				fixture_sample(&machine, 3 * NSEC_PER_SEC, true) };
	scene.after->cpus[1].states[C1] = (struct state_counts){ 1, 1500 * NSEC_PER_MSEC,
								 1500 * NSEC_PER_MSEC };
	machine_free(&machine);
	*state = &scene;
	return 0;
}

static int tear_down(void **state)
{
	struct scene *scene = *state;

	sample_free(scene->before);
	sample_free(scene->after);
	free(scene->text);
	return 0;
}

/* Exports the scene as if it had happened twice. */
static void export(struct scene *scene)
{
	struct report *report = fixture_report(scene->before, scene->after);
	struct totals totals = {};
	size_t size;
	FILE *out = open_memstream(&scene->text, &size);

	totals_add(&totals, report);
	totals_add(&totals, report);
	prometheus_print(report, &totals, true, out);
	fclose(out);
	totals_free(&totals);
	report_free(report);
}

static int times_said(const struct scene *scene, const char *text)
{
	int count = 0;

	for (const char *rest = scene->text; (rest = strstr(rest, text)); rest++)
		count++;
	return count;
}

#define assert_series(scene, line) assert_int_equal(times_said(scene, "\nspecctrl_" line "\n"), 1)

static void counters_are_seconds_so_far(void **state)
{
	struct scene *scene = *state;

	export(scene);
	assert_series(scene, "measured_seconds_total 16");
	assert_series(scene, "busy_seconds_total 13");
	assert_series(scene, "exposed_min_seconds_total 3");
	assert_series(scene, "cpu_exposed_max_seconds_total{cpu=\"0\"} 3");
	assert_series(scene, "cpu_exposed_max_seconds_total{cpu=\"1\"} 0");
	assert_series(scene, "cpus{exposed=\"yes\"} 1");
	assert_series(scene, "verdict{verdict=\"affected\"} 1");
	assert_series(scene, "verdict{verdict=\"clear\"} 0");
}

static void what_was_not_measured_is_not_zero(void **state)
{
	struct scene *scene = *state;

	scene->after->machine.cpus[3].plug_id++;
	export(scene);
	assert_series(scene, "measured_seconds_total 12");
	assert_int_equal(times_said(scene, "cpu=\"3\""), 0);
	assert_int_equal(times_said(scene, "drifted_cpus"), 0);
}

static void findings_of_a_kind_share_one_series(void **state)
{
	struct scene *scene = *state;

	scene->after->cpus[0].hardware = (struct reading){ true, 1, 1 };
	scene->after->cpus[2].hardware = (struct reading){ true, 5, 1 };
	scene->after->cpus[3].hardware = (struct reading){ true, 0, 1 };
	export(scene);
	assert_series(scene, "finding{finding=\"msr-drift\"} 1");
	assert_series(scene, "cause{finding=\"msr-drift\",cause=\"drifted-on\"} 1");
	assert_series(scene, "drifted_cpus{ibrs=\"on\"} 2");
	assert_series(scene, "drifted_cpus{ibrs=\"off\"} 1");
}

static void labels_are_escaped(void **state)
{
	struct scene *scene = *state;

	text_set(scene->after->machine.kernel.release, "6\"1\\2");
	export(scene);
	assert_int_equal(times_said(scene, "kernel=\"6\\\"1\\\\2\""), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(counters_are_seconds_so_far, set_up, tear_down),
		cmocka_unit_test_setup_teardown(what_was_not_measured_is_not_zero, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(findings_of_a_kind_share_one_series, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(labels_are_escaped, set_up, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
