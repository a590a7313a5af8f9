// SPDX-License-Identifier: GPL-2.0-only
#include "cli/commands.h"

const struct command commands[NR_COMMANDS] = {
	[COMMAND_TOP] = {
		.name = "",
		.run = top_run,
		.usage = "[OPTION]... [-- COMMAND]",
		.help = "watch the machine, or report on it over the life of COMMAND",
		.default_seconds = 2,
		.takes_program = true,
	},
	[COMMAND_CHECK] = {
		.name = "check",
		.run = check_run,
		.usage = "[OPTION]...",
		.help = "give the verdict, every cause and the fixes; "
			"exit 0 clear, 1 at-risk, 2 affected, 3 unknown",
		.default_seconds = 1,
	},
};
