// SPDX-License-Identifier: GPL-2.0-only
#include "run/machine_report.h"

#include "account/account.h"
#include "advise/advise.h"
#include "lib/fail.h"
#include "probe/describe.h"
#include "probe/saved/sample.h"
#include "run/sampling_loop.h"
#include "run/whole_run.h"

#define SHORTEST_STEP_NS (NSEC_PER_SEC / 2)
#define MAX_SAMPLES	 240
#define FIRST_LOOK_NS	 (200 * NSEC_PER_MSEC)

static struct report *check_saved(const struct options *options, struct root *root,
				  const struct machine *machine)
{
	struct sample *sample = saved_sample(machine, root);
	struct account account;

	if (cpuset_empty(&machine->present) && !*machine->spectre_v2 && !*machine->kernel.release &&
	    !sample->machine.saved.lscpu_is_translated && !root_list(root, "proc", NULL, NULL) &&
	    !root_list(root, "sys", NULL, NULL))
		fail(EX_DATAERR, "%s holds no machine's files: it has neither %s nor a saved lscpu",
		     options->root, CPU_DIR);
	if (workload_is_selected(&options->selectors) || options->hardware)
		fail(EX_USAGE, "%s needs a running machine, and %s is a saved one",
		     options->hardware ? "--hardware" : "a workload", options->root);
	if (options->sleeps)
		fail(EX_USAGE, "--sleeps needs a running machine, and %s is a saved one",
		     options->root);

	root_close(root);
	account_between(&account, sample, sample);
	sample_free(sample);
	return report_new(&account, &options->scope);
}

/* A page draws the interval over time, so it is sampled in steps. The verdict is of the whole. */
static struct report *sample_in_steps(struct sampling_loop *sampling, const struct scope *scope)
{
	struct whole_run *whole = whole_run_new(scope, sampling->sample, 0);
	uint64_t end_ns = sampling->due_ns;
	uint64_t steps = MIN(MAX(sampling->interval_ns / SHORTEST_STEP_NS, 1), MAX_SAMPLES);
	struct account account;

	sampling_set_interval(sampling, sampling->interval_ns / steps);
	do {
		sampling_wait(sampling, -1);
		sampling_sample(sampling, &account);
		whole_run_add(whole, &account);
		account_free(&account);
	} while (sampling->due_ns <= end_ns);
	return whole_run_report(whole, false);
}

static struct report *sample_once(struct sampling_loop *sampling, const struct scope *scope)
{
	struct account account;

	sampling_wait(sampling, -1);
	sampling_sample(sampling, &account);
	return report_new(&account, scope);
}

/* The thread tracer costs every switch something, so it waits until the counters show a need. */
static bool follow_all_if_noisy(struct sampling_loop *sampling, const struct scope *scope)
{
	uint64_t interval_ns = sampling->interval_ns;
	struct report *look;
	bool noisy;

	sampling_set_interval(sampling, MIN(interval_ns, FIRST_LOOK_NS));
	look = sample_once(sampling, scope);
	noisy = look->headline.noisy == YES;
	report_free(look);
	if (noisy) {
		sampling_follow_all(sampling, true);
		sampling_sample(sampling, NULL);
	}
	sampling_set_interval(sampling, interval_ns);
	return noisy;
}

static struct report *check_live(const struct options *options, struct root *root,
				 const struct machine *machine)
{
	struct scope scope = options->scope;
	struct sampling_loop sampling;
	struct report *report;

	sampling_start_on(&sampling, options, root, machine, scope.all_cpus ? NULL : &scope.cpus,
			  &scope.cpus);
	/* With --hardware one more sample would interrupt every CPU once more. */
	if (!sampling.sample->workload && sampling.sample->sources[SOURCE_BPF].on &&
	    !options->hardware)
		scope.seeks_victims = follow_all_if_noisy(&sampling, &scope);
	/* One noisy second makes a long run noisy. */
	if (options->format == FORMAT_HTML ||
	    (sampling.sample->workload && sampling.interval_ns > NSEC_PER_SEC))
		report = sample_in_steps(&sampling, &scope);
	else
		report = sample_once(&sampling, &scope);
	sampling_stop(&sampling);
	return report;
}

struct report *machine_report(const struct options *options)
{
	struct root *root = root_open(options->root);
	struct machine machine;
	struct report *report;

	machine_read(&machine, root);
	sampling_check_scope(options, &machine);
	report = machine.live ? check_live(options, root, &machine) :
				check_saved(options, root, &machine);
	machine_free(&machine);
	return report;
}
