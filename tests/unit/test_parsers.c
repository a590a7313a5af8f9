// SPDX-License-Identifier: GPL-2.0-only
/* CPU lists and masks, the kernel's command line, and the tables in debugfs. */
#include <errno.h>
#include <stdlib.h>

#include "fixture.h"
#include "probe/cmdline.h"
#include "probe/module.h"

static void assert_list(const struct cpuset *set, const char *expected)
{
	char *list = cpuset_format(set);

	assert_string_equal(list, expected);
	free(list);
}

static void lists_are_read_and_written(void **state)
{
	static const char *const bad[] = {
		"x", "-1", "3-1", "1,", ",1", "1-", "1 2", "1,,2", "0x1"
	};
	struct cpuset set;

	assert_int_equal(cpuset_parse_list(&set, "8191,62-65,0,1"), 0);
	assert_list(&set, "0-1,62-65,8191");
	assert_int_equal(cpuset_count(&set), 7);
	assert_int_equal(cpuset_last(&set), 8191);

	for_each_entry(text, bad) {
		assert_int_equal(cpuset_parse_list(&set, *text), -EINVAL);
		assert_true(cpuset_empty(&set));
	}
	assert_int_equal(cpuset_parse_list(&set, "0-32767"), 0);
	assert_int_equal(cpuset_parse_list(&set, "0-32768"), -ERANGE);
	assert_int_equal(cpuset_parse_list(&set, "99999999999999999999"), -ERANGE);
}

static void masks_are_read_in_groups_of_32(void **state)
{
	struct cpuset set;

	assert_int_equal(cpuset_parse_mask(&set, "1,00000000,8000000A"), 0);
	assert_list(&set, "1,3,31,64");
	assert_int_equal(cpuset_parse_mask(&set, "3,1"), 0);
	assert_list(&set, "0,32-33");
	assert_int_equal(cpuset_parse_mask(&set, "0g"), -EINVAL);
}

static struct boot_param parsed(const char *line, enum boot_param_id id)
{
	struct boot_param params[NR_BOOT_PARAMS] = {};
	char *copy = strdup(line);

	cmdline_parse(params, copy);
	free(copy);
	return params[id];
}

/* The expected values follow next_arg(), parameq() and kstrtobool() in the kernel. */
static void the_command_line_is_read_as_the_kernel_reads_it(void **state)
{
	static const struct {
		const char *line;
		enum boot_param_id id;
		long number; /* -1 if it is not given */
	} cases[] = {
		{ "ro intel_idle.max_cstate=1 quiet", BOOT_MAX_CSTATE, 1 },
		{ "intel-idle.max-cstate=2", BOOT_MAX_CSTATE, 2 },
		{ "\"intel_idle.max_cstate=1\"", BOOT_MAX_CSTATE, 1 },
		{ "intel_idle.max_cstate=\"0x2\"", BOOT_MAX_CSTATE, 2 },
		{ "intel_idle.max_cstate=1\tintel_idle.max_cstate=9", BOOT_MAX_CSTATE, 9 },
		{ "intel_idle.max_cstate=1 intel_idle.max_cstate=deep", BOOT_MAX_CSTATE, 1 },
		{ "ro -- intel_idle.max_cstate=1", BOOT_MAX_CSTATE, -1 },
		{ "note=\"a intel_idle.max_cstate=1 b\"", BOOT_MAX_CSTATE, -1 },
		{ "xintel_idle.max_cstate=1 intel_idle.max_cstate", BOOT_MAX_CSTATE, -1 },
		{ "intel_idle.ibrs_off", BOOT_IBRS_OFF, 1 },
		{ "intel_idle.ibrs_off=y", BOOT_IBRS_OFF, 1 },
		{ "intel_idle.ibrs_off=on intel_idle.ibrs_off=N", BOOT_IBRS_OFF, 0 },
		{ "intel_idle.states_off=010", BOOT_STATES_OFF, 8 },
		{ "idle=mwait \"", BOOT_IDLE, -1 },
	};

	for_each_entry(c, cases) {
		struct boot_param param = parsed(c->line, c->id);

		if ((param.given ? param.number : -1) != c->number)
			fail_msg("%s gave %ld", c->line, param.number);
	}
}

static void polling_outlasts_a_later_idle_parameter(void **state)
{
	struct boot_param idle = parsed("idle=poll ro idle=halt", BOOT_IDLE);

	assert_string_equal(idle.word, "poll");
	assert_string_equal(idle.typed, "idle=poll idle=halt");
}

static struct sample *sample_of(const char *folder)
{
	struct root *root = root_open(folder);
	struct machine machine;
	struct sample *sample;

	fixture_machine(&machine, 12, 2);
	strcpy(machine.states[POLL].name, "haltpoll idle");
	sample = fixture_sample(&machine, 1, false);
	module_sample(sample, root, false);
	machine_free(&machine);
	root_close(root);
	return sample;
}

static void rhel_file_gives_the_cache(void **state)
{
	struct sample *sample;

	fixture_write(*state, "sys/kernel/debug/x86/spec_ctrl_msrs",
		      "CPUs 0-2: 0x1\nCPU  3: 0x0\nCPUs 4-9: 0x5\nCPUs 11-191: 0x0\n");
	sample = sample_of(*state);
	assert_true(sample->sources[SOURCE_MODULE].on);
	assert_non_null(strstr(sample->sources[SOURCE_MODULE].hint, "The kernel's own"));
	assert_null(strstr(sample->sources[SOURCE_MODULE].hint, "No module"));
	assert_int_equal(sample->cpus[2].cache, 1);
	assert_true(sample->cpus[3].has_cache);
	assert_int_equal(sample->cpus[3].cache, 0);
	assert_int_equal(sample->cpus[9].cache, 5);
	assert_false(sample->cpus[10].has_cache);
	assert_true(sample->cpus[11].has_cache);
	assert_false(sample->cpus[2].hardware.taken);
	sample_free(sample);
}

static void our_table_is_read_by_column_name_and_wins_over_rhel(void **state)
{
	struct sample *sample;

	fixture_write(*state, "sys/kernel/debug/x86/spec_ctrl_msrs", "CPUs 0-11: 0x7\n");
	fixture_write(*state, "sys/kernel/debug/x86/spec_ctrl_msrs_idle",
		      "# enter functions: poll_idle intel_idle.cold intel_idle intel_idle_ibrs\n"
		      "# cpu    cached novelty drift       age   hardware now\n"
		      "CPU  1: 0x4    17      +IBRS,-SSBD 1.50s 0x1      C1E\n"
		      "CPU  2: 0x1    17      ?           ?     ?        running\n"
		      "CPU  3: 0x1    17      ?           ?     ?        haltpoll_idle\n");
	sample = sample_of(*state);
	assert_int_equal(sample->cpus[1].cache, 4);
	assert_int_equal(sample->cpus[1].hardware.drifted, 5);
	assert_int_equal(sample->cpus[1].hardware.age_ns, 1500000000);
	assert_int_equal(sample->cpus[1].state, C1E);
	assert_false(sample->cpus[2].hardware.taken);
	assert_int_equal(sample->cpus[2].state, STATE_RUNNING);
	assert_int_equal(sample->cpus[3].state, POLL);
	assert_string_equal(sample->machine.states[C1].enter, "intel_idle");
	assert_string_equal(sample->machine.states[C6].enter, "intel_idle_ibrs");
	sample_free(sample);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_are_read_and_written),
		cmocka_unit_test(masks_are_read_in_groups_of_32),
		cmocka_unit_test(the_command_line_is_read_as_the_kernel_reads_it),
		cmocka_unit_test(polling_outlasts_a_later_idle_parameter),
		cmocka_unit_test_setup_teardown(rhel_file_gives_the_cache, fixture_make_folder,
						fixture_remove_folder),
		cmocka_unit_test_setup_teardown(our_table_is_read_by_column_name_and_wins_over_rhel,
						fixture_make_folder, fixture_remove_folder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
