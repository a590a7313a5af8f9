// SPDX-License-Identifier: GPL-2.0-only
/* The targets for parsers that are handed a string. */
#include <getopt.h>
#include <stdlib.h>

#include "cli/options.h"
#include "cli/values.h"
#include "fuzz.h"
#include "lib/text.h"
#include "probe/cmdline.h"
#include "probe/spectre_v2.h"

#define MAX_ARGUMENTS 32

static void assert_round_trip(int err, const struct cpuset *set)
{
	char *list = cpuset_format(set);
	struct cpuset again;

	assert(!err || cpuset_empty(set));
	assert(!cpuset_parse_list(&again, list) && cpuset_equal(set, &again));
	free(list);
}

void fuzz_cpus(char *input, size_t size)
{
	struct cpuset set;

	assert_round_trip(cpuset_parse_list(&set, input), &set);
	assert_round_trip(cpuset_parse_mask(&set, input), &set);
	assert(value_cpus(input, &set) || !cpuset_empty(&set));
}

void fuzz_cmdline(char *input, size_t size)
{
	struct boot_param params[NR_BOOT_PARAMS] = {};

	cmdline_parse(params, input);
	for_each_entry(param, params) {
		assert(param->number >= 0 && (!param->given || *param->typed));
		fuzz_assert_printable(param->word);
		fuzz_assert_printable(param->typed);
	}
}

/* The vendor decides only which name enhanced IBRS goes by. */
void fuzz_mode(char *input, size_t size)
{
	enum mode intel = mode_parse(input, false);

	assert(mode_id(intel));
	assert(mode_parse(input, true) == (intel == MODE_EIBRS ? MODE_AUTOIBRS : intel));
}

/* An argument a line. They are only parsed: no command runs. */
void fuzz_options(char *input, size_t size)
{
	char *argv[MAX_ARGUMENTS + 1] = { "specctrl-top" };
	struct options options;
	int argc = 1;

	for_each_line(argument, input)
		if (argc < MAX_ARGUMENTS)
			argv[argc++] = argument;
	optind = 0;
	options_parse(&options, argc, argv);
	assert(options.count >= 0);
	for (size_t i = 0; i < options.selectors.nr_pids; i++)
		assert(options.selectors.pids[i] > 0);
	assert(options.interval_ns <= LONGEST_INTERVAL * NSEC_PER_SEC);
	assert(options.scope.threshold >= 0 && options.scope.threshold <= 1);
	free(options.selectors.pids);
	free(options.selectors.tids);
	free(options.selectors.comms);
	free(options.selectors.cgroups);
}
