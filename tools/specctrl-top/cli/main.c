// SPDX-License-Identifier: GPL-2.0-only
/* specctrl-top shows who is slowed by an idle sibling that holds legacy IBRS, and why. */
#include "cli/options.h"
#include "lib/fail.h"
#include "run/output.h"

static void refuse_selectors(const struct options *options)
{
	struct workload_selectors others = options->selectors;

	if (options->command == &commands[COMMAND_CHECK])
		others.nr_pids = 0;
	if (workload_is_selected(&others))
		fail(EX_USAGE, "a workload can only be named by -p, and only to check");
}

int main(int argc, char **argv)
{
	static struct options options;

	options_parse(&options, argc, argv);
	refuse_selectors(&options);
	output_spare_inputs(&options);
	return options.command->run(&options);
}
