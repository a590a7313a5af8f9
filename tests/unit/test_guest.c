// SPDX-License-Identifier: GPL-2.0-only
/*
 * KVM guests, from the sampler's books to the verdict, on one composed core over one second.
 * CPU 0 is busy throughout, and CPU 1 runs the guests.
 */
#include "fixture.h"
#include "probe/live/kvm_sampler.h"
#include "view/report/report_text.h"

#define MS(ms) (NSEC_PER_SEC + (ms)*NSEC_PER_MSEC)
#define PID    4711

static struct sample *before, *after;
static struct report *report;
static struct kvm_slot slot;
static struct kvm_reading reading;

static void read_slot(struct sample *sample)
{
	uint64_t previous_ns = reading.time;
	struct kvm_slot copy = slot;

	reading.time = sample->time_ns;
	kvm_sampler_count(&copy, &reading, previous_ns, &sample->cpus[1].guest);
	reading.round++;
	sample->cpus[1].guest.attached_ns = 1;
	sample->sources[SOURCE_KVM].on = true;
}

static int start(void **state)
{
	struct machine machine;

	fixture_machine(&machine, 2, 2);
	machine.mode = MODE_NONE;
	before = fixture_sample(&machine, MS(0), true);
	after = fixture_sample(&machine, MS(1000), true);
	machine_free(&machine);
	after->has_legacy_ibrs = YES;
	after->cpus[0].user_ticks = USER_HZ;
	after->cpus[1].user_ticks = USER_HZ;
	after->cpus[1].guest_ticks = USER_HZ;
	slot = (struct kvm_slot){};
	reading = (struct kvm_reading){};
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

static void enter(int pid, uint64_t ns, enum guest_ibrs ibrs)
{
	slot.thread = (struct kvm_thread){ pid + 1, .pid = pid, .tid = pid + 1, .vcpu_id = 1 };
	slot.ibrs = ibrs;
	slot.since = ns;
}

/* A tick ends a stretch in each 10 ms, and all have the same IBRS at both ends. */
static void run(int pid, int from_ms, int to_ms, enum guest_ibrs ibrs)
{
	kvm_slot_interrupted(&slot, ibrs);
	for (int ms = from_ms; ms < to_ms; ms += 10) {
		enter(pid, MS(ms), ibrs);
		kvm_slot_exit(&slot, MS(ms + 10), ibrs, &reading);
		kvm_slot_interrupted(&slot, ibrs);
	}
}

static void run_with_ibrs_for(int ms)
{
	read_slot(before);
	run(PID, 0, ms, GUEST_IBRS_SET);
	run(PID, ms, 1000, GUEST_IBRS_CLEAR);
	read_slot(after);
}

static enum verdict verdict(void)
{
	report_free(report);
	report = fixture_report(before, after);
	return report->verdict;
}

static const struct guest_time *guest(void)
{
	return &report->account.cpus[1].guest;
}

static bool has_note(const char *id)
{
	for (struct note note = {}; next_note(report, &note);)
		if (!strcmp(note.id, id))
			return true;
	return false;
}

static void a_guest_with_ibrs_is_named_on_either_host(void **state)
{
	static const enum mode modes[] = { MODE_NONE, MODE_IBRS };

	run_with_ibrs_for(980);
	for_each_entry(mode, modes) {
		before->machine.mode = after->machine.mode = *mode;
		assert_int_equal(verdict(), VERDICT_AT_RISK);
		assert_int_equal(report->nr_findings, 1);
		assert_non_null(strstr(summary_text(report),
				       "CPU 0's sibling runs vCPU 1 of pid 4711, "
				       "which had IBRS set at 98% of exits"));
		assert_int_equal(report->findings[0]->cpus.words[0], BIT(0));
		assert_int_equal(report->findings[0]->siblings.words[0], BIT(1));
		assert_seconds(report->findings[0]->ns.min, 0.98);
		assert_seconds(report->account.cpus[0].exposed.max, 0);
	}
}

static void under_the_threshold_it_is_clear(void **state)
{
	run_with_ibrs_for(40);
	assert_int_equal(verdict(), VERDICT_CLEAR);
}

static void on_eibrs_hardware_it_is_only_a_note(void **state)
{
	run_with_ibrs_for(1000);
	after->has_legacy_ibrs = NO;
	assert_int_equal(verdict(), VERDICT_CLEAR);
	assert_true(has_note("guest-ibrs-harmless"));

	after->has_legacy_ibrs = UNKNOWN;
	before->machine.mode = after->machine.mode = MODE_AUTOIBRS;
	assert_int_equal(verdict(), VERDICT_CLEAR);
	assert_int_equal(report->nr_findings, 0);
}

static void cpu_sleeps(int cpu, int ms, int partner_ran_ms)
{
	after->cpus[cpu].states[C6] = (struct state_counts){ 2, ms * NSEC_PER_MSEC,
							     partner_ran_ms * NSEC_PER_MSEC };
}

static void the_harm_is_an_overlap_in_time(void **state)
{
	read_slot(before);
	run(PID, 0, 400, GUEST_IBRS_SET);
	read_slot(after);

	/* Each runs for 400 ms: by turns, and then together. */
	cpu_sleeps(0, 600, 400);
	cpu_sleeps(1, 600, 400);
	assert_int_equal(verdict(), VERDICT_CLEAR);
	cpu_sleeps(0, 600, 0);
	cpu_sleeps(1, 600, 0);
	assert_int_equal(verdict(), VERDICT_AT_RISK);
	assert_seconds(report->findings[0]->ns.min, 0.4);
	assert_seconds(report->findings[0]->ns.max, 0.4);
}

/* Each tick finds it in user mode, and its handler then exits with IBRS set. */
static void exits_from_a_guests_kernel_do_not_outweigh_its_user_time(void **state)
{
	read_slot(before);
	for (int ms = 0; ms < 1000; ms += 10) {
		enter(PID, MS(ms), GUEST_IBRS_CLEAR);
		kvm_slot_exit(&slot, MS(ms) + 10 * NSEC_PER_USEC, GUEST_IBRS_SET, &reading);
		enter(PID, MS(ms) + 10 * NSEC_PER_USEC, GUEST_IBRS_SET);
		kvm_slot_exit(&slot, MS(ms + 10), GUEST_IBRS_CLEAR, &reading);
	}
	read_slot(after);
	assert_int_equal(verdict(), VERDICT_CLEAR);
	assert_int_equal(guest()->vcpu.ibrs_exits, 100);
	assert_seconds(guest()->ibrs.max, 0.001);
}

static void the_holder_is_named_though_another_ran_more(void **state)
{
	read_slot(before);
	run(900, 0, 400, GUEST_IBRS_CLEAR);
	run(PID, 400, 500, GUEST_IBRS_SET);
	run(900, 500, 1000, GUEST_IBRS_CLEAR);
	read_slot(after);
	assert_int_equal(verdict(), VERDICT_AT_RISK);
	assert_int_equal(guest()->vcpu.pid, PID);
	assert_int_equal(guest()->vcpu.exits, 10);
}

static void a_stretch_that_nothing_interrupts_is_timed_and_proves_nothing(void **state)
{
	run(PID, -20, -10, GUEST_IBRS_SET);
	enter(PID, MS(-10), GUEST_IBRS_SET);
	read_slot(before);
	kvm_slot_exit(&slot, MS(500), GUEST_IBRS_SET, &reading);
	kvm_slot_interrupted(&slot, GUEST_IBRS_SET);
	enter(PID, MS(500), GUEST_IBRS_SET);
	read_slot(after);
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	assert_seconds(guest()->ns.min, 1);
	assert_seconds(guest()->ibrs.min, 0);
	assert_seconds(guest()->ibrs.max, 1);
}

static void an_exit_does_not_take_back_what_was_read(void **state)
{
	enter(PID, MS(0) / 2, GUEST_IBRS_SET);
	read_slot(before);
	kvm_slot_exit(&slot, MS(700), GUEST_IBRS_CLEAR, &reading);
	run(PID, 700, 1000, GUEST_IBRS_SET);
	read_slot(after);
	verdict();
	assert_seconds(guest()->ns.min, 1);
	assert_seconds(guest()->ibrs.min, 0.3);
}

/* It makes a system call that exits in each millisecond, and holds IBRS for 2% of the time. */
static void a_guest_that_exits_from_its_kernel_is_not_convicted_by_that(void **state)
{
	read_slot(before);
	for (int ms = 0; ms < 1000; ms++) {
		enum guest_ibrs at_tick = ms % 200 ? GUEST_IBRS_CLEAR : GUEST_IBRS_SET;
		uint64_t tick_ns = MS(ms) + NSEC_PER_MSEC / 2;

		enter(PID, MS(ms), GUEST_IBRS_SET);
		if (!(ms % 4)) {
			kvm_slot_exit(&slot, tick_ns, at_tick, &reading);
			kvm_slot_interrupted(&slot, at_tick);
			enter(PID, tick_ns, at_tick);
		}
		kvm_slot_exit(&slot, MS(ms + 1), GUEST_IBRS_SET, &reading);
	}
	read_slot(after);
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	assert_true(guest()->ibrs.min <= 0.02 * NSEC_PER_SEC);
}

static void a_lost_exit_is_no_guest(void **state)
{
	enter(PID, MS(0) / 2, GUEST_IBRS_SET);
	read_slot(before);
	read_slot(after);
	after->cpus[1].guest_ticks = 0;
	assert_int_equal(verdict(), VERDICT_CLEAR);
	assert_seconds(guest()->ns.min, 0);
}

static void what_was_not_sampled_is_not_clear(void **state)
{
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	assert_true(has_note("guests-unsampled"));
	assert_seconds(guest()->ns.min, 1);

	/* Attached, but the guest has been running since before that. */
	read_slot(before);
	read_slot(after);
	assert_int_equal(verdict(), VERDICT_UNKNOWN);

	after->has_legacy_ibrs = NO;
	assert_int_equal(verdict(), VERDICT_CLEAR);
}

static void an_encrypted_guest_is_not_clear(void **state)
{
	read_slot(before);
	run(PID, 0, 1000, GUEST_IBRS_HIDDEN);
	read_slot(after);
	assert_int_equal(verdict(), VERDICT_UNKNOWN);
	assert_int_equal(guest()->vcpu.exits, 0);
}

static void halt_polling_is_the_kernels_ibrs(void **state)
{
	before->machine.mode = after->machine.mode = MODE_IBRS;
	read_slot(before);
	run(PID, 0, 10, GUEST_IBRS_SET);
	read_slot(after);
	after->cpus[1].guest_ticks = after->cpus[1].user_ticks = 1;
	after->cpus[1].kernel_ticks = USER_HZ - 1;
	assert_int_equal(verdict(), VERDICT_AT_RISK);
	assert_seconds(fixture_finding(report, FINDING_KERNEL_IBRS)->ns.min, 0.99);
	assert_null(fixture_finding(report, FINDING_GUEST_IBRS));
}

static void a_long_run_remembers_a_guest_that_has_gone(void **state)
{
	struct sample *later;
	struct account whole, rest;

	run_with_ibrs_for(1000);
	later = sample_copy(after);
	later->time_ns = later->cpus[0].time_ns = later->cpus[1].time_ns = MS(4000);
	read_slot(later);
	account_between(&whole, before, after);
	account_between(&rest, after, later);
	account_add(&whole, &rest);
	assert_seconds(whole.cpus[1].guest.ns.min, 1);
	assert_seconds(account_held_beside(&whole, 0, ACTIVITY_GUEST).min, 1);
	assert_int_equal(whole.cpus[1].guest.vcpu.pid, PID);
	assert_true(whole.cpus[1].guest.vcpu_gone);
	account_free(&whole);
	sample_free(later);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_guest_with_ibrs_is_named_on_either_host, start,
						finish),
		cmocka_unit_test_setup_teardown(under_the_threshold_it_is_clear, start, finish),
		cmocka_unit_test_setup_teardown(on_eibrs_hardware_it_is_only_a_note, start, finish),
		cmocka_unit_test_setup_teardown(the_harm_is_an_overlap_in_time, start, finish),
		cmocka_unit_test_setup_teardown(
			exits_from_a_guests_kernel_do_not_outweigh_its_user_time, start, finish),
		cmocka_unit_test_setup_teardown(the_holder_is_named_though_another_ran_more, start,
						finish),
		cmocka_unit_test_setup_teardown(
			a_stretch_that_nothing_interrupts_is_timed_and_proves_nothing, start,
			finish),
		cmocka_unit_test_setup_teardown(an_exit_does_not_take_back_what_was_read, start,
						finish),
		cmocka_unit_test_setup_teardown(
			a_guest_that_exits_from_its_kernel_is_not_convicted_by_that, start, finish),
		cmocka_unit_test_setup_teardown(a_lost_exit_is_no_guest, start, finish),
		cmocka_unit_test_setup_teardown(what_was_not_sampled_is_not_clear, start, finish),
		cmocka_unit_test_setup_teardown(an_encrypted_guest_is_not_clear, start, finish),
		cmocka_unit_test_setup_teardown(halt_polling_is_the_kernels_ibrs, start, finish),
		cmocka_unit_test_setup_teardown(a_long_run_remembers_a_guest_that_has_gone, start,
						finish),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
