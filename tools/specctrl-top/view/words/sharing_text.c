// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/sharing_text.h"

#include "model/run_queues.h"

static const char *say_cpu(const struct report *report, int cpu)
{
	const struct thread *thread = &report->account.cpus[cpu].thread;

	if (!thread->tid)
		return say("CPU %d", cpu);
	return say("%s (pid %d) on CPU %d", thread->comm, thread->pid, cpu);
}

static const char *say_shared(const struct report *report, struct shared_cores found)
{
	bool polled = report->account.cpus[found.cpu].beside_busy.max < found.ns.min / 2;
	const char *text = say("%s shared a core with %s for %s of the time.",
			       say_cpu(report, found.cpu),
			       polled ? say("CPU %d, which polled while idle,", found.sibling) :
					say_cpu(report, found.sibling),
			       say_share(report, found.ns));

	if (found.count == 1)
		return text;
	return say("%s %d more core%s shared for %.0f%% or more.", text, found.count - 1,
		   found.count == 2 ? " was" : "s were", 100 * NOISY);
}

const char *sharing_text(const struct report *report)
{
	struct shared_cores found = find_shared_cores(report, true);

	if (found.count)
		return say_shared(report, found);
	if (machine_may_hide_siblings(report->machine))
		return "No core is seen to be shared, but the hypervisor may hide the real "
		       "siblings.";
	return say("No core %s shared for %.0f%% of the time.",
		   any_core_is_shared(report) == NO ? "was" : "is known to have been", 100 * NOISY);
}

const char *run_queues_text(const struct report *report)
{
	struct run_queues found = find_run_queues(report);
	double waiting = found.ns / report->account.ns;
	const char *where = found.cpu < 0 ? "a CPU" : say("CPU %d", found.cpu);
	const char *text = waiting < 1.5 ?
				   say("Threads waited for %s for %.0f%% of the time", where,
				       100 * lesser(waiting, 1)) :
				   say("On average %.1f threads waited for %s", waiting, where);

	if (found.count > 1)
		text = say("%s, and for %d more for %.0f%% of the time or over", text,
			   found.count - 1, 100 * NOISY);
	return say(
		"%s, by the kernel's counters. They do not tell who waited behind whom; --threads "
		"does, as root.",
		text);
}

const char *busy_siblings_text(const struct report *report)
{
	struct shared_cores found = find_shared_cores(report, false);

	return found.count ? say_shared(report, found) : NULL;
}
