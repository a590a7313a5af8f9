// SPDX-License-Identifier: GPL-2.0-only
/* specctrl-top check: one verdict, explained, with a monitoring plugin's exit status. */
#include "account/account.h"
#include "advise/advise.h"
#include "cli/commands.h"
#include "lib/fail.h"
#include "probe/describe.h"
#include "probe/live/workload.h"
#include "run/output.h"
#include "run/sampling_loop.h"
#include "view/explain.h"

static const int statuses[] = {
	[VERDICT_CLEAR] = 0,
	[VERDICT_AT_RISK] = 1,
	[VERDICT_AFFECTED] = 2,
	[VERDICT_UNKNOWN] = 3,
};

static struct report *check_saved(const struct options *options, struct root *root,
				  const struct machine *machine)
{
	struct account account;

	if (cpuset_empty(&machine->present) && !*machine->spectre_v2 && !*machine->kernel.release &&
	    !root_list(root, "proc", NULL, NULL) && !root_list(root, "sys", NULL, NULL))
		fail(EX_DATAERR, "%s holds no machine's files: it has neither %s nor a saved lscpu",
		     options->root, CPU_DIR);
	if (options->selectors.nr_pids || options->hardware)
		fail(EX_USAGE, "%s needs a running machine, and %s is a saved one",
		     options->selectors.nr_pids ? "-p" : "--hardware", options->root);

	root_close(root);
	account_of_saved(&account, machine);
	return report_new(&account, &options->scope);
}

static struct report *check_live(const struct options *options, struct root *root,
				 const struct machine *machine)
{
	struct scope scope = options->scope;
	struct cpuset watched = scope.cpus, victims = scope.cpus;
	struct workload workload;
	struct account account;
	struct sampling_loop sampling;

	if (options->selectors.nr_pids) {
		workload_start(&workload, root, machine, &options->selectors);
		cpuset_or(&watched, &workload.allowed);
		cpuset_or(&victims, &workload.cpus);
		scope.all_cpus = false;
	}
	sampling_start_on(&sampling, options, root, machine, scope.all_cpus ? NULL : &watched,
			  &victims);
	sampling_wait(&sampling, -1);
	sampling_sample(&sampling, &account);

	if (options->selectors.nr_pids) {
		workload_finish(&workload, root, sampling.sample);
		for_each_cpu(cpu, &workload.cpus)
			account.cpus[cpu].thread = sampling.sample->cpus[cpu].thread;
		cpuset_or(&scope.cpus, &workload.cpus);
	}
	sampling_stop(&sampling);
	return report_new(&account, &scope);
}

int check_run(const struct options *options)
{
	struct machine machine;
	struct report *report;
	struct output output;
	struct root *root;
	int status;

	fail_with(statuses[VERDICT_UNKNOWN]);
	root = root_open(options->root);
	machine_read(&machine, root);
	sampling_check_scope(options, &machine);
	report = machine.live ? check_live(options, root, &machine) :
				check_saved(options, root, &machine);

	output_open(&output, options, stdout);
	if (options->format == FORMAT_JSON) {
		output_report(&output, report);
	} else {
		explain_print(report, output.file, output_width(&output));
		output_flush(output.file, options->output);
	}

	status = statuses[report->verdict];
	report_free(report);
	machine_free(&machine);
	return status;
}
