// SPDX-License-Identifier: GPL-2.0-only
#include "run/experiment.h"

#include "advise/comparison.h"
#include "lib/fail.h"
#include "probe/describe.h"
#include "run/benchmark.h"
#include "run/ibrs_off_switch.h"
#include "run/output.h"
#include "view/html/html.h"
#include "view/measurement.h"

#define DEFAULT_PAIRS 10
#define TRIAL_NS      (300 * NSEC_PER_MSEC)

struct experiment {
	const struct options *options;
	const regex_t *pattern;
	struct measurement measurement;
	struct ibrs_off_module found;
	struct sampling_loop sampling;
};

static void check_machine(struct measurement *measurement, const struct machine *machine)
{
	int cpu = cpuset_first(&measurement->cpus);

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
			      enum arm arm)
{
	int sibling = cpuset_first(&measurement->siblings);
	const struct cpu_time *other = &account->cpus[sibling];
	double cleared = account->ns - other->busy.min - other->held.min;

	if (arm == CLEARED)
		fail(EX_OSERR,
		     "ibrs_off does not cover the state that CPU %d idles in; specctrl-top check "
		     "-c %d has other fixes",
		     sibling, cpuset_first(&measurement->cpus));
	if (cleared > other->busy.min)
		fail(EX_OSERR,
		     "there is nothing to measure: CPU %d already clears IBRS when it idles",
		     sibling);
	fail(EX_OSERR, "the sibling, CPU %d, must be left idle, and it was %.0f%% busy", sibling,
	     100 * other->busy.min / account->ns);
}

static struct span share_of(struct span ns, struct span busy)
{
	return (struct span){ ns.min ? ns.min / busy.max : 0,
			      ns.max ? fmin(ns.max / busy.min, 1) : 0 };
}

/* Returns false if a signal cut the round short. */
static bool run_round(struct experiment *experiment, enum arm arm, bool trial, struct round *round)
{
	const struct options *options = experiment->options;
	struct sampling_loop *sampling = &experiment->sampling;
	int cpu = cpuset_first(&experiment->measurement.cpus);
	const struct cpu_time *time;
	struct account account;

	ibrs_off_switch(&experiment->found, &experiment->measurement.siblings, arm == CLEARED);
	sampling_sample(sampling, NULL);
	if (trial || !options->program)
		round->value = benchmark_loop(sampling, cpu,
					      trial ? TRIAL_NS : options->interval_ns);
	else
		round->value = benchmark_command(sampling, cpu, options->program,
						 experiment->pattern);
	sampling_sample(sampling, &account);

	time = &account.cpus[cpu];
	round->exposed = share_of(time->exposed, time->busy);
	round->beside_busy = share_of(time->beside_busy, time->busy);
	round->beside_polling = share_of(span_less(time->shared, time->beside_busy), time->busy);
	round->confirmed = round_is_confirmed(&experiment->measurement, round, arm);
	if (trial && !isnan(round->value) && round->confirmed == NO)
		refuse(&account, &experiment->measurement, arm);
	account_free(&account);
	return !isnan(round->value);
}

static bool run_pairs(struct experiment *experiment)
{
	struct measurement *measurement = &experiment->measurement;
	struct round trial;

	for (enum arm arm = 0; arm < NR_ARMS; arm++)
		if (!run_round(experiment, arm, true, &trial))
			return false;

	for (; measurement->done < measurement->planned; measurement->done++) {
		for (size_t turn = 0; turn < NR_ARMS; turn++) {
			enum arm arm = arm_of_turn(measurement->done, turn);

			if (!run_round(experiment, arm, false,
				       &measurement->pairs[measurement->done].rounds[arm]))
				return false;
			measurement_print_round(measurement, arm, stderr);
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

static void print_result(const struct measurement *measurement, struct output *output)
{
	if (output->options->format == FORMAT_JSON)
		measurement_print_json(measurement, output->file);
	else if (output->options->format == FORMAT_HTML)
		html_print_measurement(measurement, output->file);
	else
		measurement_print(measurement, output->file, output_width(output));
	output_flush(output->file, output->options->output);
}

int experiment_run(const struct options *options, const regex_t *pattern)
{
	static struct experiment experiment;
	struct measurement *measurement = &experiment.measurement;
	struct output output;
	int status;

	experiment.options = options;
	experiment.pattern = pattern;
	measurement->cpus = options->scope.cpus;
	measurement->metric = options->metric  ? METRIC_PRINTED :
			      options->program ? METRIC_RUN_TIME :
						 METRIC_LOOP;
	measurement->planned = options->count ?: DEFAULT_PAIRS;
	measurement->pairs = must_calloc(measurement->planned, sizeof(*measurement->pairs));

	start(&experiment, options);
	output_open(&output, options, stdout);
	status = run_pairs(&experiment) ? 0 : KILLED_BY + experiment.sampling.signal;
	sampling_stop(&experiment.sampling);

	measurement->result = compare_pairs(measurement->pairs, measurement->done);
	if (measurement->result.pairs < FEWEST_PAIRS)
		fail(status ?: EX_OSERR, "%s: %zu pairs of rounds count, and a result needs %d",
		     status ? "interrupted" : "the sibling was not left idle",
		     measurement->result.pairs, FEWEST_PAIRS);
	print_result(measurement, &output);
	return status;
}
