// SPDX-License-Identifier: GPL-2.0-only
/* Which guests are trusted to show their real siblings, by composed DMI files. */
#include "fixture.h"
#include "probe/read.h"

static void only_types_with_cores_of_their_own_are_trusted(void **state)
{
	static const struct {
		const char *vendor, *product;
		int nr_cpus;
		enum core_promise promise;
	} cases[] = {
		{ "Amazon EC2", "c5.large", 2, PROMISE_EC2 },
		{ "Amazon EC2", "trn1.32xlarge", 128, PROMISE_EC2 },
		{ "Amazon EC2", "t3a.2xlarge", 8, PROMISE_NONE },
		{ "Amazon EC2", "m7i-flex.xlarge", 4, PROMISE_NONE },
		{ "Xen", "HVM domU", 4, PROMISE_NONE },
		{ "Google", "Google Compute Engine", 4, PROMISE_COMPUTE_ENGINE },
		{ "Google", "Google Compute Engine", 2, PROMISE_NONE },
		{ "QEMU", "Standard PC (Q35 + ICH9, 2009)", 4, PROMISE_NONE },
	};
	struct root *root = root_open(*state);

	for_each_entry(c, cases) {
		struct machine machine = { .guest = YES };

		for (int cpu = 0; cpu < c->nr_cpus; cpu++)
			cpuset_add(&machine.present, cpu);
		fixture_write(*state, "sys/class/dmi/id/sys_vendor", c->vendor);
		fixture_write(*state, "sys/class/dmi/id/product_name", c->product);
		read_core_promise(&machine, root);
		assert_int_equal(machine.core_promise, c->promise);
	}
	root_close(root);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(only_types_with_cores_of_their_own_are_trusted,
						fixture_make_folder, fixture_remove_folder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
