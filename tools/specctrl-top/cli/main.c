// SPDX-License-Identifier: GPL-2.0-only
/* specctrl-top: who is slowed by an idle sibling that holds legacy IBRS, and why. */
#include "cli/options.h"

int main(int argc, char **argv)
{
	static struct options options;

	options_parse(&options, argc, argv);
	return options.command->run(&options);
}
