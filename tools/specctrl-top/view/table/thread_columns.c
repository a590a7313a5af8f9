// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/thread_columns.h"

#include "lib/text.h"

/* Bounds that are within this share of the time of each other are given as one figure. */
#define TRACED_WIDTH  0.001
#define RUNNING_WIDTH 0.05

#define GETTER(name)                                                      \
	static struct thread_value name(const struct report *report,      \
					const struct thread_group *group, \
					const struct thread_column *column)

static struct thread_value number_if(bool known, double number)
{
	return (struct thread_value){ known, span_exactly(number) };
}

static struct thread_value text_if(bool known, const char *text)
{
	return (struct thread_value){ known, .text = text };
}

GETTER(get_pid)
{
	return number_if(group->actor->thread.pid, group->actor->thread.pid);
}

GETTER(get_tid)
{
	return number_if(group->actor->thread.tid, group->actor->thread.tid);
}

GETTER(get_comm)
{
	return text_if(true, group->actor->thread.comm);
}

GETTER(get_cgroup)
{
	return text_if(*group->actor->cgroup, group->actor->cgroup);
}

GETTER(get_tenant)
{
	return text_if(group->actor->tenant.kind, group->actor->tenant.name);
}

GETTER(get_policy)
{
	return text_if(group->actor->policy, policy_ids[group->actor->policy]);
}

GETTER(get_priority)
{
	return number_if(group->actor->policy, group->actor->priority);
}

/* With the tracer, time on no known CPU is that of a thread which has roamed too far to list. */
GETTER(get_cpus)
{
	bool is_best_known = group->nr_cpus && report->workload->time->untraced;

	return (struct thread_value){ !group->ran_anywhere || is_best_known };
}

static struct thread_value figure_if(bool known, const struct thread_group *group,
				     const struct thread_column *column)
{
	return (struct thread_value){ known, group->sums.ns[column->figure] };
}

GETTER(get_figure)
{
	return figure_if(true, group, column);
}

GETTER(get_traced)
{
	return figure_if(!report->workload->time->untraced, group, column);
}

GETTER(get_waited)
{
	return figure_if(!report->workload->time->waits_unknown, group, column);
}

GETTER(get_throttled)
{
	return figure_if(!report->workload->time->throttling_unknown, group, column);
}

GETTER(get_longest_stall)
{
	return figure_if(report->workload->time->has_stalls, group, column);
}

GETTER(get_stall_count)
{
	return (struct thread_value){ report->workload->time->has_stalls, group->stall_count };
}

GETTER(get_behind)
{
	return (struct thread_value){ !report->workload->time->waits_unknown,
				      .parts = &group->behind };
}

GETTER(get_beside)
{
	return (struct thread_value){ true, .parts = &group->beside };
}

GETTER(get_interrupts)
{
	return (struct thread_value){ !report->workload->time->untraced,
				      .parts = &group->interrupts };
}

/* clang-format off */
const struct thread_column thread_columns[] = {
	{ "pid", "PID", UNIT_COUNT, COLUMN_OF_PROCESS, get_pid,
	  .help = "its process" },
	{ "tid", "TID", UNIT_COUNT, COLUMN_OF_THREAD, get_tid,
	  .help = "its own id" },
	{ "comm", "Thread", UNIT_TEXT, COLUMN_OF_THREAD, get_comm,
	  .help = "its name" },
	{ "cgroup", NULL, UNIT_TEXT, COLUMN_OF_THREAD, get_cgroup,
	  .help = "its cgroup" },
	{ "tenant", NULL, UNIT_TENANT, COLUMN_OF_PROCESS, get_tenant,
	  .help = "its pod, container, virtual machine or unit" },
	{ "policy", "Policy", UNIT_TEXT, COLUMN_OF_POLICY | COLUMN_IF_ANY, get_policy, .rank = 6,
	  .help = "its scheduling policy" },
	{ "priority", "Prio", UNIT_COUNT, COLUMN_OF_POLICY | COLUMN_IF_ANY, get_priority, .rank = 7,
	  .help = "its real-time priority, or else its nice value" },
	{ "cpus", "CPUs", UNIT_CPUS, COLUMN_OF_PLACE, get_cpus, .rank = 2,
	  .help = "where it ran" },
	{ "ran", "Ran%", UNIT_SHARE, COLUMN_OF_TIME | COLUMN_BOUNDED | COLUMN_COUNTER_RANGE,
	  get_figure, FIGURE_RAN, 0, "it ran" },
	{ "waited", "Waited%", UNIT_SHARE, COLUMN_OF_TIME | COLUMN_BOUNDED | COLUMN_COUNTER,
	  get_waited, FIGURE_WAITED, 1, "it was runnable and not running" },
	{ "throttled", "Throttled%", UNIT_SHARE, COLUMN_OF_TIME | COLUMN_COUNTER | COLUMN_IF_ANY,
	  get_throttled, FIGURE_THROTTLED, 5, "a quota or the real-time budget held it back" },
	{ "interrupted", "Irq%", UNIT_SHARE, COLUMN_OF_TIME | COLUMN_COUNTER | COLUMN_IF_ANY,
	  get_traced, FIGURE_INTERRUPTED, 3, "interrupts took its own CPU" },
	{ "shared", "Shared%", UNIT_SHARE, COLUMN_OF_TIME | COLUMN_BOUNDED | COLUMN_COUNTER_RANGE,
	  get_figure, FIGURE_SHARED, 0, "it shared a core" },
	{ "exposed", "Exposed%", UNIT_SHARE,
	  COLUMN_OF_TIME | COLUMN_BOUNDED | COLUMN_COUNTER_RANGE | COLUMN_IF_ANY,
	  get_figure, FIGURE_EXPOSED, 0, "it was exposed to legacy IBRS" },
	{ "longest_wait", NULL, UNIT_SECONDS, COLUMN_OF_TIME,
	  get_traced, FIGURE_LONGEST_WAIT, 0, "its longest wait" },
	{ "longest_stall", "Stall", UNIT_SECONDS, COLUMN_OF_TIME | COLUMN_IF_ANY,
	  get_longest_stall, FIGURE_LONGEST_STALL, 1, "its longest stall" },
	{ "stall_count", "Stalls", UNIT_COUNT, COLUMN_OF_TIME | COLUMN_IF_ANY, get_stall_count,
	  .rank = 4, .help = "how many of its stalls reached --stall" },
	{ "behind", "Behind", UNIT_PARTS, COLUMN_OF_PARTS | COLUMN_IF_ANY, get_behind,
	  FIGURE_WAITED, .help = "what had the CPU while it waited" },
	{ "beside", "Beside", UNIT_PARTS, COLUMN_OF_PARTS, get_beside, FIGURE_RAN,
	  .help = "what its sibling did while it ran" },
	{ "interrupts", NULL, UNIT_PARTS, COLUMN_OF_PARTS, get_interrupts, FIGURE_RAN,
	  .help = "the interrupts that took its own CPU" },
};

/* clang-format on */

const int nr_thread_columns = ARRAY_SIZE(thread_columns);
_Static_assert(ARRAY_SIZE(thread_columns) <= MAX_THREAD_COLUMNS, "views keep a width for each");

const struct thread_column *thread_column_find(const char *id)
{
	const struct thread_column *column = thread_columns;

	while (!text_is(column->id, id))
		column++;
	return column;
}

double thread_number(const struct report *report, const struct thread_column *column,
		     struct span number)
{
	double width = report->workload->time->untraced ? 0 : TRACED_WIDTH;

	if (column->unit == UNIT_COUNT)
		return number.min == number.max ? number.min : NAN;
	if (column->unit == UNIT_SECONDS)
		return number.min == number.max ? number.min / NSEC_PER_SEC : NAN;
	if (column->unit == UNIT_PARTS || column->figure == FIGURE_RAN)
		width = RUNNING_WIDTH;
	number = account_shares(&report->account, number);
	return number.max - number.min <= width ? (number.min + number.max) / 2 : NAN;
}
