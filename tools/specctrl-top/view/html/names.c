// SPDX-License-Identifier: GPL-2.0-only
/* Lists the kinds of names that a page holds, for a user who is about to send it to others. */
#include "model/history.h"
#include "view/html/sections.h"
#include "view/words/say.h"

static bool has_release(const struct report *report)
{
	return *report->machine->kernel.release;
}

static bool always(const struct report *report)
{
	return true;
}

static bool was_running(const struct report *report)
{
	return report->account.ns;
}

static bool has_workload(const struct report *report)
{
	return report->workload;
}

static bool has_sleeps(const struct report *report)
{
	return report->sleeps;
}

/* These may have come and gone within an epoch, and then only the history has them. */
static bool had_changes(const struct report *report)
{
	return report->history && report->history->nr_changes;
}

static bool has_profile(const struct report *report)
{
	for (size_t i = 0; i < report->account.nr_epochs; i++)
		if (*report->account.epochs[i]->machine.dma.tuned_profile)
			return true;
	return had_changes(report);
}

static bool has_qos_owners(const struct report *report)
{
	for (size_t i = 0; i < report->account.nr_epochs; i++)
		if (report->account.epochs[i]->machine.dma.nr_qos_owners)
			return true;
	return had_changes(report);
}

static bool has_paths(const struct report *report)
{
	const struct machine *machine = report->machine;

	return *machine->gaps || *machine->disable_owner.file ||
	       *machine->resume_latency_owner.file;
}

static const struct {
	const char *words;
	bool (*held)(const struct report *report);
} kinds[] = {
	{ "the kernel's release", has_release },
	{ "the processor's model, and the settings and boot parameters that bear on idle CPUs",
	  always },
	{ "the date and time", was_running },
	{ "names and ids of threads, processes and interrupts", was_running },
	{ "names of the kernel's timer functions", has_sleeps },
	{ "names of pods, containers, virtual machines and services, and paths of cgroups, which "
	  "name users",
	  has_workload },
	{ "any tuned profile's name", has_profile },
	{ "names, ids and services of any processes that limit wake-up latency", has_qos_owners },
	{ "paths of system files", has_paths },
};

const char *say_names_held(const struct report *first, const struct report *second)
{
	const char *text = NULL;

	for_each_entry(kind, kinds)
		if (kind->held(first) || (second && kind->held(second)))
			text = say_joined(text, "; ", kind->words);
	return text;
}
