// SPDX-License-Identifier: GPL-2.0-only
/* The verdict's rules, on one composed core over one second. CPU 0 is busy throughout. */
#include "fixture.h"
#include "lib/text.h"
#include "model/spec_ctrl.h"
#include "view/findings/finding_text.h"

static struct sample *before, *after;
static struct report *report;

static int start(void **state)
{
	struct machine machine;

	fixture_machine(&machine, 2, 2);
	before = fixture_sample(&machine, NSEC_PER_SEC, true);
	after = fixture_sample(&machine, 2 * NSEC_PER_SEC, true);
	machine_free(&machine);
	after->cpus[0].user_ticks = USER_HZ;
	return 0;
}

static int finish(void **state)
{
	sample_free(before);
	sample_free(after);
	report_free(report);
	report = NULL;
	return 0;
}

#define BOTH(field, value) (before->field = (value), after->field = (value))

static void sibling_sleeps(int state, int percent)
{
	uint64_t ns = percent * NSEC_PER_SEC / 100;

	after->cpus[1].states[state] = (struct state_counts){ 2, ns, ns };
	after->cpus[1].idle_ticks += percent;
}

static void take_offline(struct sample *sample)
{
	sample->machine.online.words[0] = 1;
}

static enum verdict verdict(void)
{
	report_free(report);
	report = fixture_report(before, after);
	return report->verdict;
}

static double exposed(void)
{
	return account_overlap_share(&report->account, 0, report->account.cpus[0].exposed);
}

static void the_threshold_divides_affected_from_clear(void **state)
{
	sibling_sleeps(C6, 95);
	sibling_sleeps(C1, 5);
	assert_int_equal(verdict(), VERDICT_AFFECTED);
	assert_int_equal(report->findings[0]->present.mask, BIT(CAUSE_SHORT_SLEEPS));
	sibling_sleeps(C6, 96);
	sibling_sleeps(C1, 4);
	assert_int_equal(verdict(), VERDICT_CLEAR);
}

static void only_legacy_ibrs_exposes(void **state)
{
	static const enum mode harmless[] = { MODE_EIBRS, MODE_AUTOIBRS, MODE_NONE };

	sibling_sleeps(C1, 100);
	for_each_entry(mode, harmless) {
		BOTH(machine.mode, *mode);
		assert_int_equal(verdict(), VERDICT_CLEAR);
		assert_true(exposed() == 0);
		assert_true(report->account.cpus[1].held.min ==
			    (*mode == MODE_EIBRS) * NSEC_PER_SEC);
	}
	BOTH(machine.mode, MODE_UNKNOWN);
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	assert_true(isnan(exposed()));
}

static void a_legacy_guest_is_never_clear(void **state)
{
	sibling_sleeps(C6, 100);
	BOTH(machine.guest, YES);
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
}

static void a_state_of_an_unlisted_rhel_is_unknown_until_observed(void **state)
{
	sibling_sleeps(C1E, 100);
	text_set(before->machine.kernel.release, "5.14.0-900.el9.x86_64");
	after->machine.kernel = before->machine.kernel;
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	after->cpus[1].seen_set = BIT(C1E);
	assert_int_equal(verdict(), VERDICT_AFFECTED);
	after->cpus[1].seen_clear = BIT(C1E);
	assert_int_equal(verdict(), VERDICT_CLEAR);
	assert_int_equal(account_evidence(&report->account, 1), EVIDENCE_OBSERVED);
}

static void a_stale_cache_is_no_evidence(void **state)
{
	sibling_sleeps(C6, 100);
	BOTH(machine.kernel.has_ibrs_off, NO);
	after->cpus[1].seen_set = BIT(C6);
	assert_int_equal(verdict(), VERDICT_CLEAR);
}

static void a_switch_of_ibrs_off_leaves_its_interval_unknown(void **state)
{
	const struct ibrs_off_module on = { true, true, BIT(C1) | BIT(C1E), 1, { { 2 } } };

	sibling_sleeps(C1, 100);
	after->machine.ibrs_off_module = on;
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	before->machine.ibrs_off_module = on;
	assert_int_equal(verdict(), VERDICT_CLEAR);

	/* Reloaded for another CPU, with the same count of changes. */
	before->machine.ibrs_off_module.cpus.words[0] = 1;
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
}

static void a_limit_dropped_on_the_way_is_the_cause_and_needs_no_fix(void **state)
{
	sibling_sleeps(C1, 50);
	sibling_sleeps(C6, 50);
	before->machine.dma.limit_us = 2;
	assert_int_equal(verdict(), VERDICT_AFFECTED);
	assert_int_equal(report->findings[0]->gone.mask, BIT(CAUSE_DMA_LATENCY));
	assert_int_equal(report->findings[0]->present.mask, 0);
	assert_int_equal(report->findings[0]->nr_fixes, 0);
}

static void an_offline_sibling_exposes_if_it_kept_ibrs(void **state)
{
	take_offline(before);
	take_offline(after);
	assert_int_equal(verdict(), VERDICT_CLEAR);
	BOTH(machine.kernel.has_ibrs_off, NO);
	assert_int_equal(verdict(), VERDICT_AFFECTED);
	assert_true(cpuset_has(&fixture_finding(report, FINDING_OFFLINE_IBRS)->siblings, 1));
	BOTH(machine.cpus[1].booted, NO);
	assert_int_equal(verdict(), VERDICT_CLEAR);
}

static void c6_keeps_ibrs_while_no_core_has_two_threads(void **state)
{
	after->cpus[0].states[C6] = (struct state_counts){ 1, NSEC_PER_SEC, NSEC_PER_SEC };
	verdict();
	assert_true(report->account.cpus[0].held.max == 0);

	take_offline(before);
	take_offline(after);
	assert_int_equal(verdict(), VERDICT_CLEAR);
	assert_true(report->account.cpus[0].held.min == NSEC_PER_SEC);
}

/* To the tracer, a CPU that is offline looks as if it were running. */
static void a_cpu_that_was_offline_for_a_while_has_no_figures(void **state)
{
	after->cpus[0].states[C1] = (struct state_counts){ 1, NSEC_PER_SEC, NSEC_PER_SEC };
	after->machine.cpus[1].plug_id++;
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	assert_true(isnan(account_share(&report->account, 1, report->account.cpus[1].busy)));
}

static void drift_decides_by_its_direction(void **state)
{
	sibling_sleeps(C6, 100);
	BOTH(machine.mode, MODE_NONE);
	after->cpus[1].hardware = (struct reading){ true, SPEC_CTRL_IBRS, SPEC_CTRL_IBRS,
						    3 * NSEC_PER_SEC };
	assert_int_equal(verdict(), VERDICT_AFFECTED);
	assert_true(exposed() == 1);
	assert_true(fixture_finding(report, FINDING_MSR_DRIFT)->reading.age_ns == 3 * NSEC_PER_SEC);

	BOTH(machine.mode, MODE_EIBRS);
	after->cpus[1].hardware.value = 0;
	assert_int_equal(verdict(), VERDICT_AT_RISK);

	after->cpus[1].hardware = (struct reading){ true, SPEC_CTRL_IBRS, SPEC_CTRL_SSBD };
	assert_int_equal(verdict(), VERDICT_CLEAR);
	assert_non_null(fixture_finding(report, FINDING_MSR_DRIFT));
}

static void kernel_time_is_bounded_and_kept_apart(void **state)
{
	const struct finding *finding;

	/* The sibling never idles, 70% in the kernel; CPU 0 runs for half the time. */
	after->cpus[0].states[C6] = (struct state_counts){ 9, NSEC_PER_SEC / 2, NSEC_PER_SEC / 2 };
	after->cpus[1].kernel_ticks = 70;
	after->cpus[1].user_ticks = 30;
	assert_int_equal(verdict(), VERDICT_AT_RISK);
	finding = fixture_finding(report, FINDING_KERNEL_IBRS);
	assert_seconds(finding->ns.min, 0.2);
	assert_seconds(finding->ns.max, 0.5);
	assert_true(exposed() == 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(the_threshold_divides_affected_from_clear, start,
						finish),
		cmocka_unit_test_setup_teardown(only_legacy_ibrs_exposes, start, finish),
		cmocka_unit_test_setup_teardown(a_legacy_guest_is_never_clear, start, finish),
		cmocka_unit_test_setup_teardown(
			a_state_of_an_unlisted_rhel_is_unknown_until_observed, start, finish),
		cmocka_unit_test_setup_teardown(a_stale_cache_is_no_evidence, start, finish),
		cmocka_unit_test_setup_teardown(a_switch_of_ibrs_off_leaves_its_interval_unknown,
						start, finish),
		cmocka_unit_test_setup_teardown(
			a_limit_dropped_on_the_way_is_the_cause_and_needs_no_fix, start, finish),
		cmocka_unit_test_setup_teardown(an_offline_sibling_exposes_if_it_kept_ibrs, start,
						finish),
		cmocka_unit_test_setup_teardown(a_cpu_that_was_offline_for_a_while_has_no_figures,
						start, finish),
		cmocka_unit_test_setup_teardown(c6_keeps_ibrs_while_no_core_has_two_threads, start,
						finish),
		cmocka_unit_test_setup_teardown(drift_decides_by_its_direction, start, finish),
		cmocka_unit_test_setup_teardown(kernel_time_is_bounded_and_kept_apart, start,
						finish),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
