// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/dma_text.h"

#include "lib/text.h"
#include "view/fixes/tuned_text.h"

/* The programs whose own option for the limit we know. The number follows it. */
static const struct {
	const char *comm, *option;
} options[] = {
	{ "cyclictest", "--latency=" },
	{ "rtla", "--dma-latency " },
	{ "timerlat", "--dma-latency " },
};

static const char *say_qos_owner(const struct qos_owner *qos_owner)
{
	return say("%s (%s)", qos_owner->comm,
		   say_joined(say("pid %d", qos_owner->pid), ", ", qos_owner->unit));
}

const char *dma_other_qos_owners_text(const struct machine *machine)
{
	const char *text = NULL;

	for (int i = 0; i < machine->dma.nr_qos_owners; i++)
		if (!qos_owner_is_tuned(&machine->dma.qos_owners[i]))
			text = say_joined(text, ", ", say_qos_owner(&machine->dma.qos_owners[i]));
	return text;
}

static int nr_other_qos_owners(const struct dma_latency *dma)
{
	int count = 0;

	for (int i = 0; i < dma->nr_qos_owners; i++)
		count += !qos_owner_is_tuned(&dma->qos_owners[i]);
	return count;
}

static const char *say_tuned(const struct machine *machine)
{
	const struct dma_latency *dma = &machine->dma;
	const char *daemon = NULL, *profile = NULL;

	for (int i = 0; i < dma->nr_qos_owners; i++)
		if (qos_owner_is_tuned(&dma->qos_owners[i]))
			daemon = say("tuned (pid %d)", dma->qos_owners[i].pid);
	if (*dma->tuned_profile && !machine->tuned.stopped)
		profile = say("the tuned profile %s%s", dma->tuned_profile,
			      machine->tuned.dynamic ? ", whose dynamic tuning does so under load" :
						       "");
	return say_joined(daemon, ", for ", profile);
}

/* Whether the limit is lower than anything that we can see would have made it. */
static bool has_unseen_qos_owner(const struct idle_model *idle, long latency_us)
{
	return !dma_other_qos_owners_text(idle->machine) &&
	       (tuned_limit_is_below(idle, latency_us) == NO ||
		machine_tuned_limit(idle->machine) > idle->dma_most_us);
}

const char *dma_qos_owners_text(const struct idle_model *idle, long latency_us)
{
	const struct machine *machine = idle->machine;
	const char *who = dma_other_qos_owners_text(machine), *tuned = say_tuned(machine);
	enum answer by_tuned = tuned_limit_is_below(idle, latency_us);

	/* The kernel tells only the lowest request, and not whose that is. */
	if (nr_other_qos_owners(&machine->dma) > 1)
		who = say("one or more of %s", who);
	if (has_unseen_qos_owner(idle, latency_us))
		who = "a driver or a process that cannot be seen from here";
	if (by_tuned == YES && who)
		tuned = say("%s, which asks for %ld us", tuned, machine_tuned_limit(machine));
	if (by_tuned != NO)
		who = say_joined(who, by_tuned == YES ? ", and by " : ", or by ", tuned);
	return say("through %s, by %s", latency_device_path(machine->dma.device), who);
}

/* A scope is only a place where something was started by hand, and has no settings. */
static const char *ask_qos_owner(const struct qos_owner *qos_owner, long latency_us)
{
	bool is_service = text_is(strrchr(qos_owner->unit, '.') ?: "", ".service");

	for_each_entry(known, options)
		if (text_is(qos_owner->comm, known->comm))
			return say("When you next start %s, give it %s%ld.",
				   say_qos_owner(qos_owner), known->option, latency_us);
	return say("Have %s ask for %ld us or more: look for a latency or C-state setting in its "
		   "configuration%s.",
		   say_qos_owner(qos_owner), latency_us,
		   is_service ? say(" (systemctl cat %s)", say_quoted(qos_owner->unit)) : "");
}

struct step_text dma_step_text(const struct report *report, const struct fix *fix,
			       const struct step *step)
{
	const struct dma_latency *dma = &report->machine->dma;
	struct step_text text = {};
	const char *requests = NULL;

	if (tuned_limit_is_below(report->idle, step->value) != NO)
		text = tuned_latency_text(report, fix, step->value);
	for (int i = 0; i < dma->nr_qos_owners; i++)
		if (!qos_owner_is_tuned(&dma->qos_owners[i]))
			requests = say_joined(requests, " ",
					      ask_qos_owner(&dma->qos_owners[i], step->value));
	if (has_unseen_qos_owner(report->idle, step->value))
		requests = say("Have the holder ask for %ld us or more. If fuser -v %s shows none, "
			       "it is a driver.",
			       step->value, latency_device_path(dma->device));
	if (!requests)
		return text;

	text.by_hand = say_joined(text.by_hand, " ", requests);
	text.undo_by_hand = say_joined(text.undo_by_hand, ", and ",
				       "put the holder's setting back");
	return text;
}
