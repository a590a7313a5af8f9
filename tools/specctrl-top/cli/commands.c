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
		.usage = "[RECORDING] [OPTION]...",
		.help = "give the verdict, every cause and the fixes; "
			"exit 0 clear, 1 at-risk, 2 affected, 3 unknown",
		.nr_optional = 1,
		.default_seconds = 1,
	},
	[COMMAND_MEASURE] = {
		.name = "measure",
		.run = measure_run,
		.usage = "[OPTION]... [-- COMMAND]",
		.help = "find what a sibling's IBRS, its work or its polling, or SSBD, costs "
			"a loop, COMMAND or a running process",
		.default_seconds = 1,
		.takes_program = true,
	},
	[COMMAND_RECORD] = {
		.name = "record",
		.run = record_run,
		.usage = "-o FILE [OPTION]... [-- COMMAND]",
		.help = "write samples to FILE; with -b, --json or --csv, print reports too",
		.default_seconds = 2,
		.takes_program = true,
	},
	[COMMAND_REPLAY] = {
		.name = "replay",
		.run = replay_run,
		.usage = "FILE [OPTION]...",
		.help = "show a recording as the run that made it would have",
		.nr_operands = 1,
	},
	[COMMAND_CUT] = {
		.name = "cut",
		.run = cut_run,
		.usage = "RECORDING -o FILE [OPTION]...",
		.help = "copy a stretch of a recording to a small file, to attach to a ticket",
		.nr_operands = 1,
	},
	[COMMAND_DIFF] = {
		.name = "diff",
		.run = diff_run,
		.usage = "BEFORE AFTER [OPTION]...",
		.help = "compare two recordings: what changed, and whether that fixed it",
		.nr_operands = 2,
	},
	[COMMAND_EXPORT] = {
		.name = "export",
		.run = export_run,
		.usage = "--prometheus FILE [OPTION]...",
		.help = "keep FILE up to date, for node_exporter's textfile collector",
		.default_seconds = 15,
	},
};
