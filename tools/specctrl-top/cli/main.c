// SPDX-License-Identifier: GPL-2.0-only
/* specctrl-top shows who is slowed by an idle sibling that holds legacy IBRS, and why. */
#include "cli/options.h"
#include "run/output.h"

int main(int argc, char **argv)
{
	static struct options options;

	options_parse(&options, argc, argv);
	output_spare_inputs(&options);
	return options.command->run(&options);
}
