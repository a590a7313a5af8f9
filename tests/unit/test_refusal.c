// SPDX-License-Identifier: GPL-2.0-only
/* What is named as missing, for each form that a refusal takes in libbpf and in the verifier. */
#include <errno.h>

#include "fixture.h"
#include "probe/live/refusal.h"

static const char *after_hearing(const char *warning, int err)
{
	refusal_listen();
	refusal_hear(warning);
	refusal_hear("libbpf: failed to load object 'threads_bpf'\n");
	return refusal_text(err);
}

static void each_missing_thing_is_named(void **state)
{
	static const char *const cases[][2] = {
		{ "8: (85) call bpf_get_current_task#35\n9: <invalid CO-RE relocation>\n"
		  "failed to resolve CO-RE relocation <byte_off> [21] struct task_struct.born "
		  "(0:9 @ offset 64)\nprocessed 10 insns\n",
		  "the kernel's BTF has no task_struct.born" },
		{ "libbpf: extern (var ksym) 'runqueues': not found in kernel BTF\n",
		  "the kernel's BTF does not describe the variable runqueues as we know it" },
		{ "ldimm64 failed to find the address for kernel symbol 'cpu_info'.\n",
		  "the kernel has no address for cpu_info, which takes CONFIG_KALLSYMS_ALL" },
		{ "7: (85) call unknown#165\ninvalid func unknown#165\n",
		  "the kernel has no BPF helper number 165" },
		{ "unknown func bpf_probe_read_kernel#113\n",
		  "the kernel withholds bpf_probe_read_kernel, as under lockdown=confidentiality" },
		{ "program of this type cannot use helper bpf_probe_read_kernel#113\n",
		  "the kernel withholds bpf_probe_read_kernel, as under lockdown=confidentiality" },
		{ "libbpf: prog 'find_waiting': failed to find kernel BTF type ID of 'task': -3\n",
		  "the kernel's BTF has no hook task" },
	};

	for_each_entry(each, cases)
		assert_string_equal(after_hearing((*each)[0], -EINVAL), (*each)[1]);
}

static void a_tracepoint_that_was_passed_over_is_not_blamed_for_another_failure(void **state)
{
	const char *warning = "libbpf: prog 'on_vector': failed to attach to raw tracepoint "
			      "'thermal_apic_entry': No such file or directory\n";

	assert_string_equal(after_hearing(warning, -ENOENT),
			    "the kernel has no tracepoint thermal_apic_entry");
	assert_string_equal(
		after_hearing(warning, -EMFILE),
		"the kernel refused it (Too many open files); SPECCTRL_DEBUG=1 shows why");
}

static void one_program_is_not_blamed_for_what_another_lacked(void **state)
{
	after_hearing("invalid func unknown#165\n", -EINVAL);
	assert_string_equal(
		after_hearing("R1 invalid mem access 'scalar'\n", -EACCES),
		"the kernel refused it (Permission denied); SPECCTRL_DEBUG=1 shows why");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_missing_thing_is_named),
		cmocka_unit_test(
			a_tracepoint_that_was_passed_over_is_not_blamed_for_another_failure),
		cmocka_unit_test(one_program_is_not_blamed_for_what_another_lacked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
