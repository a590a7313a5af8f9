// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/experiment.h"

#include "advise/comparison.h"
#include "lib/fail.h"
#include "probe/describe.h"
#include "probe/live/task.h"
#include "run/measure/benchmark.h"
#include "run/measure/cores.h"
#include "run/measure/vary.h"
#include "run/output.h"
#include "view/html/html.h"
#include "view/text/measurement.h"

#define DEFAULT_PAIRS 10
#define TRIAL_NS      (300 * NSEC_PER_MSEC)

/* After a switch, a load has this long to start or stop, and a service's queues to follow. */
#define SETTLE_NS (50 * NSEC_PER_MSEC)

struct experiment {
	const struct options *options;
	const regex_t *pattern;
	const struct variation *variation;
	struct measurement measurement;
	struct sampling_loop sampling;
};

static const struct variation *const variations[NR_VARIES] = {
	[VARY_IBRS] = &vary_ibrs,
	[VARY_SIBLING] = &vary_sibling,
	[VARY_POLL] = &vary_poll,
	[VARY_SSBD] = &vary_ssbd,
};

static struct span share_of(struct span ns, struct span busy)
{
	return (struct span){ ns.min ? ns.min / busy.max : 0,
			      ns.max ? fmin(ns.max / busy.min, 1) : 0 };
}

static void take_shares(struct round *round, const struct account *account,
			const struct cpuset *cpus)
{
	struct span busy = {}, exposed = {}, beside_busy = {}, beside_polling = {};

	for_each_cpu(cpu, cpus) {
		const struct cpu_time *time = &account->cpus[cpu];

		span_add(&busy, time->busy);
		span_add(&exposed, time->exposed);
		span_add(&beside_busy, time->beside_busy);
		span_add(&beside_polling, span_less(time->shared, time->beside_busy));
	}
	round->exposed = share_of(exposed, busy);
	round->beside_busy = share_of(beside_busy, busy);
	round->beside_polling = share_of(beside_polling, busy);
}

static void check_service(struct experiment *experiment)
{
	const struct workload_selectors *selectors = &experiment->options->selectors;
	struct task task;

	for (size_t i = 0; i < selectors->nr_pids; i++) {
		int pid = selectors->pids[i];

		if (!task_read(&task, experiment->sampling.root, pid, pid) || task.is_dead)
			fail(EX_OSERR,
			     "process %d has ended; start it again, and give -p its new pid", pid);
	}
}

/* A trial never runs the user's benchmark, which may take long. */
static bool run_benchmark(struct experiment *experiment, bool trial, struct round *round)
{
	const struct options *options = experiment->options;
	struct sampling_loop *sampling = &experiment->sampling;
	uint64_t ns = trial ? TRIAL_NS : options->interval_ns;
	int cpu = cpuset_first(&experiment->measurement.cpus);

	if (options->counter)
		return benchmark_counter(sampling, options->counter, experiment->pattern, ns,
					 round);
	if (options->program && !trial)
		return benchmark_command(sampling, cpu, options->program, experiment->pattern,
					 round);
	return benchmark_loop(sampling, options->vary == VARY_SSBD ? LOOP_UPDATES : LOOP_CALLS, cpu,
			      ns, round);
}

static void check_trial(const struct experiment *experiment, enum arm arm,
			const struct round *round, const struct account *account)
{
	const struct measurement *measurement = &experiment->measurement;

	if (arm == CLEARED || measurement->vary == VARY_IBRS) {
		cores_refuse_busy_sibling(measurement, account);
		if (round->beside_busy.min > IDLE_SIBLING_AT_MOST)
			fail(EX_OSERR,
			     "the sibling must be left idle, and it worked whenever CPU %s did; "
			     "specctrl-top check --threads shows on what",
			     cpuset_format(&measurement->cpus));
	}
	if (round->confirmed == NO)
		experiment->variation->refuse(measurement, arm);
}

/* Returns false if a signal cut the round short. */
static bool run_round(struct experiment *experiment, enum arm arm, bool trial, struct round *round)
{
	const struct measurement *measurement = &experiment->measurement;
	struct sampling_loop *sampling = &experiment->sampling;
	struct account account;

	experiment->variation->set(measurement, arm);
	if (!benchmark_wait(sampling, SETTLE_NS))
		return false;
	sampling_sample(sampling, NULL);
	if (!run_benchmark(experiment, trial, round))
		return false;
	sampling_sample(sampling, &account);
	check_service(experiment);

	take_shares(round, &account, &measurement->cpus);
	round->confirmed = round_is_confirmed(measurement, round, arm);
	if (trial)
		check_trial(experiment, arm, round, &account);
	account_free(&account);
	return true;
}

/* A neighbour may pass the trial while it starts, and then sleep through every round. */
static void check_first_pairs(const struct experiment *experiment)
{
	const struct measurement *measurement = &experiment->measurement;

	if (!measurement->own_neighbour || measurement->done + 1 != FEWEST_PAIRS)
		return;
	for (size_t i = 1; i < FEWEST_PAIRS; i++)
		if (measurement->pairs[i].rounds[HELD].confirmed != NO)
			return;
	experiment->variation->refuse(measurement, HELD);
}

static bool run_pairs(struct experiment *experiment)
{
	struct measurement *measurement = &experiment->measurement;
	struct round trial = {};

	/* No load of ours goes on a sibling before that is known to be free. */
	if (!run_round(experiment, CLEARED, true, &trial) ||
	    !run_round(experiment, HELD, true, &trial))
		return false;

	for (; measurement->done < measurement->planned; measurement->done++) {
		for (size_t turn = 0; turn < NR_ARMS; turn++) {
			enum arm arm = arm_of_turn(measurement->done, turn);

			if (!run_round(experiment, arm, false,
				       &measurement->pairs[measurement->done].rounds[arm]))
				return false;
			measurement_print_round(measurement, arm, stderr);
		}
		check_first_pairs(experiment);
	}
	return true;
}

static void start(struct experiment *experiment, const struct options *options)
{
	struct measurement *measurement = &experiment->measurement;
	const struct source_status *tracer;
	struct root *root = root_open(NULL);
	struct options unfollowed = *options;
	struct machine machine;

	machine_read(&machine, root);
	sampling_check_scope(options, &machine);
	measurement->in_guest = machine.guest == YES;
	cores_choose(measurement, &machine, options);

	/* This comes before the tracer, or a guardian would keep that attached. */
	experiment->variation->prepare(measurement, &machine, options);

	/* Tracing a service's threads would be a part of what is measured. */
	unfollowed.selectors = (struct workload_selectors){};
	sampling_start_on(&experiment->sampling, &unfollowed, root, &machine, &measurement->cpus,
			  &measurement->cpus);
	machine_free(&machine);
	tracer = &experiment->sampling.sample->sources[SOURCE_BPF];
	if (measurement->vary == VARY_IBRS && !tracer->on)
		fail(EX_OSERR, "measure confirms each round with the tracer. %s", tracer->hint);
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
	output_finish(output);
}

static enum metric metric_of(const struct options *options)
{
	if (options->counter)
		return METRIC_COUNTER;
	return options->metric ? METRIC_PRINTED : options->program ? METRIC_RUN_TIME : METRIC_LOOP;
}

int experiment_run(const struct options *options, const regex_t *pattern)
{
	static struct experiment experiment;
	struct measurement *measurement = &experiment.measurement;
	const struct comparison *result = &measurement->result;
	struct output output;
	int status;

	experiment.options = options;
	experiment.pattern = pattern;
	experiment.variation = variations[options->vary];
	measurement->vary = options->vary;
	measurement->metric = metric_of(options);
	measurement->own_neighbour = options->neighbour;
	measurement->planned = options->count ?: DEFAULT_PAIRS;
	measurement->pairs = must_calloc(measurement->planned, sizeof(*measurement->pairs));

	start(&experiment, options);
	output_open(&output, options, stdout);
	status = run_pairs(&experiment) ? 0 : KILLED_BY + experiment.sampling.signal;
	sampling_stop(&experiment.sampling);

	measurement->result = compare_pairs(measurement->pairs, measurement->done);
	if (result->pairs < FEWEST_PAIRS)
		fail(status ?: EX_OSERR, "%s: %zu pairs of rounds count, and a result needs %d%s",
		     status ? "interrupted" : "too many rounds were not confirmed", result->pairs,
		     FEWEST_PAIRS, status ? "" : "; keep other work off the sibling");
	if (options->counter && !result->mean[HELD].value && !result->mean[CLEARED].value)
		fail(EX_OSERR,
		     "the counter never rose: it must count the work that the process does");
	print_result(measurement, &output);
	return status;
}
