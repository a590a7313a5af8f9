// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/say.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"

#define LONGEST_LIST 48

static char **said;
static size_t nr_said;

static const char *keep(char *text)
{
	said = must_grow(said, nr_said, sizeof(*said));
	said[nr_said++] = must(text);
	return text;
}

void say_forget(void)
{
	while (nr_said)
		free(said[--nr_said]);
	free(said);
	said = NULL;
}

const char *say(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return keep(text);
}

const char *say_joined(const char *a, const char *separator, const char *b)
{
	if (!a || !*a)
		return b && *b ? b : NULL;
	return b && *b ? say("%s%s%s", a, separator, b) : a;
}

const char *say_quoted(const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
	const char *quoted = "";

	if (*text && !text[strspn(text, plain)])
		return text;
	for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1)
		quoted = say("%s%.*s'\\''", quoted, (int)(quote - text), text);
	return say("'%s%s'", quoted, text);
}

const char *say_list(const struct cpuset *cpus)
{
	return keep(cpuset_format(cpus));
}

const char *say_cpus(const struct cpuset *cpus)
{
	const char *list = say_list(cpus);
	int count = cpuset_count(cpus);

	if (strlen(list) > LONGEST_LIST)
		return say("%d CPUs from %d to %d", count, cpuset_first(cpus), cpuset_last(cpus));
	return say("CPU%s %s", count == 1 ? "" : "s", list);
}

const char *say_thread(const struct thread *thread)
{
	if (!thread->pid)
		return say("%s (outside our pid namespace)", thread->comm);
	if (thread->tid != thread->pid)
		return say("%s (pid %d, thread %d)", thread->comm, thread->pid, thread->tid);
	return say("%s (pid %d)", thread->comm, thread->pid);
}

static const char *say_thread_on(const struct thread *thread, const struct cpuset *cpus,
				 int example)
{
	const char *text = say_cpus(cpus);

	if (!thread->tid)
		return text;
	text = say("%s, running %s", text, say_thread(thread));
	return cpuset_count(cpus) == 1 ? text : say("%s on CPU %d", text, example);
}

const char *say_running(const struct report *report, const struct cpuset *cpus, int example)
{
	return say_thread_on(&report->account.cpus[example].thread, cpus, example);
}

const char *say_victims(const struct report *report, const struct finding *finding)
{
	return say_thread_on(report_victim(report, finding->victim), &finding->cpus,
			     finding->victim);
}

const char *say_who(const struct report *report, const char *cpus)
{
	return report->workload ? say("The workload on %s", cpus) : cpus;
}

const char *say_vcpu(const struct vcpu *vcpu)
{
	if (!vcpu->tid)
		return "a guest that had IBRS set";
	return say("vCPU %d of pid %d, which had IBRS set at %s", vcpu->id, vcpu->pid,
		   vcpu->exits ? say("%.0f%% of exits",
				     100 * (double)vcpu->ibrs_exits / (double)vcpu->exits) :
				 "its last exit");
}

const char *say_percentage(struct span share)
{
	double least = round(100 * share.min), most = round(100 * share.max);

	if (!most && share.min)
		return "under 1%";
	return least == most ? say("%.0f%%", least) : say("%.0f-%.0f%%", least, most);
}

const char *say_share(const struct report *report, struct span ns)
{
	return say_percentage(account_shares(&report->account, ns));
}

const char *say_states(const struct machine *machine, unsigned int states)
{
	const char *text = NULL;

	for_each_state(state, states)
		text = say_joined(text, ", ", machine->states[state].name);
	return text ?: "no state";
}

const char *say_params(const struct machine *machine, unsigned int params)
{
	const char *text = NULL;

	for (int id = 0; id < NR_BOOT_PARAMS; id++)
		if (params & BIT(id))
			text = say_joined(text, " ", machine->boot[id].typed);
	return text;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { "clear", "unknown", "at-risk", "affected" };

	return names[verdict];
}

const char *evidence_name(enum evidence evidence)
{
	static const char *const names[] = { "assumed", "inferred", "observed", "hardware" };

	return names[evidence];
}
