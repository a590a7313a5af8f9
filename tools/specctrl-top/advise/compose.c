// SPDX-License-Identifier: GPL-2.0-only
#include "advise/compose.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/fail.h"

#define LONGEST_LIST 48

static const char *keep(struct report *report, char *text)
{
	report->strings = must_grow(report->strings, report->nr_strings, sizeof(*report->strings));
	report->strings[report->nr_strings++] = must(text);
	return text;
}

const char *say(struct report *report, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return keep(report, text);
}

const char *say_joined(struct report *report, const char *a, const char *separator, const char *b)
{
	if (!a || !*a)
		return b && *b ? b : NULL;
	return b && *b ? say(report, "%s%s%s", a, separator, b) : a;
}

const char *say_list(struct report *report, const struct cpuset *cpus)
{
	return keep(report, cpuset_format(cpus));
}

const char *say_cpus(struct report *report, const struct cpuset *cpus)
{
	const char *list = say_list(report, cpus);
	int count = cpuset_count(cpus);

	if (strlen(list) > LONGEST_LIST)
		return say(report, "%d CPUs from %d to %d", count, cpuset_first(cpus),
			   cpuset_last(cpus));
	return say(report, "CPU%s %s", count == 1 ? "" : "s", list);
}

const char *say_running(struct report *report, const struct cpuset *cpus, int example)
{
	const struct thread *thread = &report->account.cpus[example].last.thread;
	const char *text = say_cpus(report, cpus);

	if (!thread->tid)
		return text;
	text = say(report, "%s, running %s (pid %d%s)", text, thread->comm, thread->pid,
		   thread->tid == thread->pid ? "" : say(report, ", thread %d", thread->tid));
	return cpuset_count(cpus) == 1 ? text : say(report, "%s on CPU %d", text, example);
}

const char *say_share(struct report *report, struct span share)
{
	double least = round(100 * share.min), most = round(100 * share.max);

	return least == most ? say(report, "%.0f%%", least) :
			       say(report, "%.0f-%.0f%%", least, most);
}

const char *say_states(struct report *report, unsigned int states)
{
	const char *text = NULL;

	for_each_state(state, states)
		text = say_joined(report, text, ", ", report->account.machine.states[state].name);
	return text ?: "no state";
}

static const char *substitute(struct report *report, const char *command, const char *cpu)
{
	const char *done = "", *mark;

	for (; (mark = strstr(command, "%d")); command = mark + 2)
		done = say(report, "%s%.*s%s", done, (int)(mark - command), command, cpu);
	return say(report, "%s%s", done, command);
}

const char *say_for_each(struct report *report, const struct cpuset *cpus, const char *command)
{
	char *words;
	size_t size;
	FILE *out;

	if (cpuset_count(cpus) == 1)
		return substitute(report, command, say_list(report, cpus));

	out = must(open_memstream(&words, &size));
	for (int first, last = -1; (first = cpuset_next(cpus, last)) >= 0;) {
		last = cpuset_run_end(cpus, first);
		if (last > first + 3)
			fprintf(out, " $(seq %d %d)", first, last);
		else
			fprintf(out, " %d", last = first);
	}
	fclose(out);
	return say(report, "for c in%s; do %s; done", keep(report, words),
		   substitute(report, command, "$c"));
}

struct finding *add_finding(struct report *report, const char *id, enum verdict verdict)
{
	struct finding *finding = must_calloc(1, sizeof(*finding));
	size_t place = report->nr_findings;

	finding->id = id;
	finding->verdict = verdict;
	finding->share = span_exactly(NAN);
	finding->age = NAN;

	report->findings = must_grow(report->findings, report->nr_findings++,
				     sizeof(struct finding *));
	for (; place && report->findings[place - 1]->verdict < verdict; place--)
		report->findings[place] = report->findings[place - 1];
	report->findings[place] = finding;
	return finding;
}

void add_fix(struct finding *finding, struct fix fix)
{
	finding->fixes = must_grow(finding->fixes, finding->nr_fixes, sizeof(fix));
	finding->fixes[finding->nr_fixes++] = fix;
}

void add_remark(struct remarks *remarks, const char *id, const char *text)
{
	remarks->items = must_grow(remarks->items, remarks->count, sizeof(*remarks->items));
	remarks->items[remarks->count++] = (struct remark){ id, text };
}

enum answer over_threshold(const struct report *report, struct span share)
{
	if (share.max < report->threshold || !share.max)
		return NO;
	return share.min >= report->threshold && share.min > 0 ? YES : UNKNOWN;
}
