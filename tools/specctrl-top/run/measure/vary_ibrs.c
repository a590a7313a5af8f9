// SPDX-License-Identifier: GPL-2.0-only
/* Has the siblings hold IBRS or clear it, through ibrs_off.ko, in one and the same idle state. */
#include <errno.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "run/measure/guardian.h"
#include "run/measure/setting.h"
#include "run/measure/vary.h"

#define ENABLED "/sys/module/ibrs_off/parameters/enabled"
#define CPUS	"/sys/module/ibrs_off/parameters/cpus"

static struct ibrs_off_module found;

/* In this order no CPU ever clears IBRS that is meant to hold it. */
static bool apply(bool enabled, const struct cpuset *cpus)
{
	char *list = cpuset_format(cpus);
	bool done = (enabled || setting_write(ENABLED, "N")) && setting_write(CPUS, list) &&
		    (!enabled || setting_write(ENABLED, "Y"));

	free(list);
	return done;
}

static void put_back(void)
{
	/* With the module gone there is nothing to put back. */
	if (!apply(found.enabled, &found.cpus) && errno != ENOENT)
		warning("cannot put ibrs_off back to enabled=%c cpus=%s: %m",
			found.enabled ? 'Y' : 'N', cpuset_format(&found.cpus));
}

static void prepare(const struct measurement *measurement, const struct machine *machine,
		    const struct options *options)
{
	struct machine now;

	if (machine->mode != MODE_IBRS)
		fail(EX_OSERR,
		     "there is nothing to measure: the mode is %s, not legacy IBRS; --vary names "
		     "what else can be measured",
		     mode_id(machine->mode));
	if (!machine->ibrs_off_module.loaded)
		fail(EX_OSERR, "measure switches IBRS through the ibrs_off module; load it with: "
			       "modprobe ibrs_off enabled=N");
	setting_lock(ENABLED, "ibrs_off");
	setting_read_locked(&now);
	found = now.ibrs_off_module;
	machine_free(&now);
	guardian_start("ibrs_off-guard", put_back);
}

/* Every other CPU stays as it was found. */
static void set(const struct measurement *measurement, enum arm arm)
{
	struct cpuset covered = {};
	bool any;

	if (found.enabled)
		covered = found.cpus;
	if (arm == CLEARED)
		cpuset_or(&covered, &measurement->siblings);
	else
		cpuset_remove(&covered, &measurement->siblings);

	any = !cpuset_empty(&covered);
	if (!apply(any, any ? &covered : &measurement->siblings))
		fail(EX_OSERR, "cannot switch ibrs_off: %m");
}

static void refuse(const struct measurement *measurement, enum arm arm)
{
	const char *siblings = cpuset_format(&measurement->siblings);

	if (arm == HELD)
		fail(EX_OSERR,
		     "there is nothing to measure: CPU %s already clears IBRS when it idles",
		     siblings);
	fail(EX_OSERR,
	     "ibrs_off does not cover the state that CPU %s idles in; specctrl-top check -c %s has "
	     "other fixes",
	     siblings, cpuset_format(&measurement->cpus));
}

const struct variation vary_ibrs = { prepare, set, refuse };
