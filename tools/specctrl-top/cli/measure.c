// SPDX-License-Identifier: GPL-2.0-only
/* measure finds what a sibling, or a mitigation, costs one benchmark on this hardware. */
#include "cli/commands.h"
#include "lib/fail.h"
#include "model/measurement.h"
#include "run/experiment.h"

static void check_options(const struct options *options)
{
	if (cpuset_count(&options->scope.cpus) != 1)
		fail(EX_USAGE, "measure needs -c with one CPU, on which the benchmark runs");
	if (options->count && (options->count < FEWEST_PAIRS || options->count > MOST_PAIRS))
		fail(EX_USAGE, "measure takes from %d to %d pairs of rounds", FEWEST_PAIRS,
		     MOST_PAIRS);
	if (options->metric && !options->program)
		fail(EX_USAGE, "--metric needs -- COMMAND, whose output it reads");
}

static const regex_t *compile_metric(const char *metric)
{
	static regex_t pattern;
	int err = regcomp(&pattern, metric, REG_EXTENDED);
	char why[128];

	if (err) {
		regerror(err, &pattern, why, sizeof(why));
		fail(EX_USAGE, "--metric '%s': %s", metric, why);
	}
	return &pattern;
}

int measure_run(const struct options *options)
{
	check_options(options);
	return experiment_run(options, options->metric ? compile_metric(options->metric) : NULL);
}
