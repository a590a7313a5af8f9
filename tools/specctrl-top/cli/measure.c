// SPDX-License-Identifier: GPL-2.0-only
/* measure finds what a sibling, or a mitigation, costs one benchmark on this hardware. */
#include "cli/commands.h"
#include "lib/fail.h"
#include "model/measurement.h"
#include "run/measure/experiment.h"

static void check_service(const struct options *options)
{
	if (options->vary == VARY_SSBD)
		fail(EX_USAGE, "SSBD cannot be switched in another process; start the program for "
			       "each round, with -- COMMAND");
	if (!options->counter)
		fail(EX_USAGE, "-p needs --counter COMMAND, which prints a running total of the "
			       "process's work, such as its packets");
	if (!options->selectors.nr_pids)
		fail(EX_USAGE, "--counter needs -p PID, the process whose work it counts");
	if (options->program)
		fail(EX_USAGE, "measure takes -p or -- COMMAND, and not both");
}

static void check_options(const struct options *options)
{
	bool any_cpu_will_do = options->vary == VARY_SSBD && options->scope.all_cpus;

	if (options->counter || options->selectors.nr_pids)
		check_service(options);
	else if (cpuset_count(&options->scope.cpus) != 1 && !any_cpu_will_do)
		fail(EX_USAGE, "measure needs -c with one CPU, on which the benchmark runs");
	if (options->neighbour && options->vary != VARY_SIBLING)
		fail(EX_USAGE, "--neighbour needs --vary sibling");
	if (options->count && (options->count < FEWEST_PAIRS || options->count > MAX_PAIRS))
		fail(EX_USAGE, "measure takes from %d to %d pairs of rounds", FEWEST_PAIRS,
		     MAX_PAIRS);
	if (options->metric && !options->program && !options->counter)
		fail(EX_USAGE, "--metric needs -- COMMAND or --counter, whose output it reads");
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
