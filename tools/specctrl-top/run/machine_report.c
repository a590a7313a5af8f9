// SPDX-License-Identifier: GPL-2.0-only
#include "run/machine_report.h"

#include "account/account.h"
#include "advise/advise.h"
#include "lib/fail.h"
#include "probe/describe.h"
#include "probe/saved/sample.h"
#include "run/sampling_loop.h"

static struct report *check_saved(const struct options *options, struct root *root,
				  const struct machine *machine)
{
	struct account account;
	struct sample *sample;

	if (cpuset_empty(&machine->present) && !*machine->spectre_v2 && !*machine->kernel.release &&
	    !root_list(root, "proc", NULL, NULL) && !root_list(root, "sys", NULL, NULL))
		fail(EX_DATAERR, "%s holds no machine's files: it has neither %s nor a saved lscpu",
		     options->root, CPU_DIR);
	if (workload_is_selected(&options->selectors) || options->hardware)
		fail(EX_USAGE, "%s needs a running machine, and %s is a saved one",
		     options->hardware ? "--hardware" : "a workload", options->root);
	if (options->sleeps)
		fail(EX_USAGE, "--sleeps needs a running machine, and %s is a saved one",
		     options->root);

	sample = saved_sample(machine, root);
	root_close(root);
	account_between(&account, sample, sample);
	sample_free(sample);
	return report_new(&account, &options->scope);
}

static struct report *check_live(const struct options *options, struct root *root,
				 const struct machine *machine)
{
	const struct scope *scope = &options->scope;
	struct sampling_loop sampling;
	struct account account;

	sampling_start_on(&sampling, options, root, machine, scope->all_cpus ? NULL : &scope->cpus,
			  &scope->cpus);
	sampling_wait(&sampling, -1);
	sampling_sample(&sampling, &account);
	sampling_stop(&sampling);
	return report_new(&account, scope);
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
