// SPDX-License-Identifier: GPL-2.0-only
/* specctrl-top measure: what the sibling's IBRS costs one benchmark on this hardware. */
#include <stdlib.h>

#include "cli/commands.h"
#include "lib/fail.h"
#include "probe/describe.h"
#include "run/benchmark.h"
#include "run/child.h"
#include "run/ibrs_off_switch.h"
#include "run/output.h"
#include "view/measurement.h"

#define DEFAULT_PAIRS 10
#define MOST_PAIRS    10000
#define TRIAL_NS      (300 * NSEC_PER_MSEC)

struct experiment {
	const struct options *options;
	struct measurement measurement;
	struct ibrs_off_module found;
	struct sampling_loop sampling;
	regex_t pattern;
};

static void check_options(struct experiment *experiment, const struct options *options)
{
	char why[128];
	int err;

	if (cpuset_count(&options->scope.cpus) != 1)
		fail(EX_USAGE, "measure needs -c with one CPU, on which the benchmark runs");
	if (options->count && (options->count < FEWEST_PAIRS || options->count > MOST_PAIRS))
		fail(EX_USAGE, "measure takes from %d to %d pairs of rounds", FEWEST_PAIRS,
		     MOST_PAIRS);
	if (!options->metric)
		return;
	if (!options->program)
		fail(EX_USAGE, "--metric needs -- COMMAND, whose output it reads");
	err = regcomp(&experiment->pattern, options->metric, REG_EXTENDED);
	if (err) {
		regerror(err, &experiment->pattern, why, sizeof(why));
		fail(EX_USAGE, "--metric '%s': %s", options->metric, why);
	}
}

static void check_machine(struct measurement *measurement, const struct machine *machine)
{
	int cpu = measurement->cpu;

	if (machine->mode != MODE_IBRS)
		fail(EX_OSERR, "there is nothing to measure: the mode is %s, not legacy IBRS",
		     mode_id(machine->mode));
	for_each_sibling(sibling, machine, cpu)
		cpuset_add(&measurement->siblings, sibling);
	if (cpuset_empty(&measurement->siblings))
		fail(EX_OSERR,
		     "there is nothing to measure: CPU %d and a sibling must both be online", cpu);
	if (!machine->ibrs_off_module.loaded)
		fail(EX_OSERR, "measure switches IBRS through the ibrs_off module; load it with: "
			       "modprobe ibrs_off enabled=N");
}

/* Says why a trial round did not have what it was meant to. */
static __noreturn void refuse(const struct account *account, const struct measurement *measurement,
			      enum side side)
{
	int sibling = cpuset_first(&measurement->siblings);
	const struct cpu_time *other = &account->cpus[sibling];
	double cleared = account->ns - other->busy.min - other->held.min;

	if (side == CLEARED)
		fail(EX_OSERR,
		     "ibrs_off does not cover the state that CPU %d idles in; specctrl-top check "
		     "-c %d has other fixes",
		     sibling, measurement->cpu);
	if (cleared > other->busy.min)
		fail(EX_OSERR,
		     "there is nothing to measure: CPU %d already clears IBRS when it idles",
		     sibling);
	fail(EX_OSERR, "the sibling, CPU %d, must be left idle, and it was %.0f%% busy", sibling,
	     100 * other->busy.min / account->ns);
}

/* Returns false if a signal cut the round short. */
static bool run_round(struct experiment *experiment, enum side side, bool trial,
		      struct round *round)
{
	const struct options *options = experiment->options;
	struct sampling_loop *sampling = &experiment->sampling;
	int cpu = experiment->measurement.cpu;
	struct account account;

	ibrs_off_switch(&experiment->found, &experiment->measurement.siblings, side == CLEARED);
	sampling_sample(sampling, NULL);
	if (trial || !options->program)
		round->value = benchmark_loop(sampling, cpu,
					      trial ? TRIAL_NS : options->interval_ns);
	else
		round->value = benchmark_command(sampling, cpu, options->program,
						 options->metric ? &experiment->pattern : NULL);
	sampling_sample(sampling, &account);

	/* Of the bounds, the one that is harder to confirm. */
	round->exposed = (side == HELD ? account.cpus[cpu].exposed.min :
					 account.cpus[cpu].exposed.max) /
			 account.cpus[cpu].busy.min;
	if (trial && !isnan(round->value) && !round_is_confirmed(round, side))
		refuse(&account, &experiment->measurement, side);
	account_free(&account);
	return !isnan(round->value);
}

/* Held first and cleared first by turns, so that a steady change in the machine cancels out. */
static bool run_pairs(struct experiment *experiment)
{
	struct measurement *measurement = &experiment->measurement;
	struct round trial;

	for (enum side side = 0; side < NR_SIDES; side++)
		if (!run_round(experiment, side, true, &trial))
			return false;

	for (; measurement->done < measurement->planned; measurement->done++) {
		for (size_t turn = 0; turn < NR_SIDES; turn++) {
			enum side side = (measurement->done + turn) % NR_SIDES;

			if (!run_round(experiment, side, false,
				       &measurement->pairs[measurement->done].rounds[side]))
				return false;
			measurement_print_round(measurement, side, stderr);
		}
	}
	return true;
}

static void start(struct experiment *experiment, const struct options *options)
{
	struct root *root = root_open(NULL);
	struct machine machine;

	machine_read(&machine, root);
	sampling_check_scope(options, &machine);
	check_machine(&experiment->measurement, &machine);
	experiment->found = machine.ibrs_off_module;
	/* Before the tracer, or the guardian would keep that attached. */
	ibrs_off_guard(&experiment->found);

	sampling_start_on(&experiment->sampling, options, root, &machine, &options->scope.cpus,
			  &options->scope.cpus);
	machine_free(&machine);
	if (!experiment->sampling.sample->sources[SOURCE_BPF].on)
		fail(EX_OSERR, "measure confirms each round with the tracer. %s",
		     experiment->sampling.sample->sources[SOURCE_BPF].hint);
	sampling_catch_for_child(&experiment->sampling);
}

int measure_run(const struct options *options)
{
	static struct experiment experiment;
	struct measurement *measurement = &experiment.measurement;
	struct comparison comparison;
	struct output output;
	int status;

	check_options(&experiment, options);
	experiment.options = options;
	measurement->cpu = cpuset_first(&options->scope.cpus);
	measurement->metric = options->metric  ? METRIC_PRINTED :
			      options->program ? METRIC_RUN_TIME :
						 METRIC_LOOP;
	measurement->planned = options->count ?: DEFAULT_PAIRS;
	measurement->pairs = must_calloc(measurement->planned, sizeof(*measurement->pairs));

	start(&experiment, options);
	output_open(&output, options, stdout);
	status = run_pairs(&experiment) ? 0 : KILLED_BY + experiment.sampling.signal;
	sampling_stop(&experiment.sampling);

	comparison = compare_pairs(measurement->pairs, measurement->done);
	if (comparison.pairs < FEWEST_PAIRS)
		fail(status ?: EX_OSERR, "%s: %zu pairs of rounds count, and a result needs %d",
		     status ? "interrupted" : "the sibling was not left idle", comparison.pairs,
		     FEWEST_PAIRS);
	if (options->format == FORMAT_JSON)
		measurement_print_json(measurement, &comparison, output.file);
	else
		measurement_print(measurement, &comparison, output.file);
	output_flush(output.file, options->output);
	return status;
}
