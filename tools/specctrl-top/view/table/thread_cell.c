// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/thread_cell.h"

#include <stdlib.h>

#include "lib/text.h"
#include "model/tenant_parts.h"
#include "view/words/actor_text.h"

#define WIDEST_CPUS 12
#define MAX_NAMED   2

const char *say_percent(const struct report *report, struct span ns)
{
	struct span share = account_shares(&report->account, ns);

	if (round(1000 * share.min) == round(1000 * share.max))
		return say("%.1f", 100 * share.min);
	return say("%.0f-%.0f", floor(100 * share.min), ceil(100 * share.max));
}

const char *say_id(int id)
{
	return id ? say("%d", id) : "?";
}

static const char *say_group_cpus(const struct thread_group *group)
{
	struct cpuset cpus = {};

	for (size_t i = 0; i < group->nr_cpus; i++)
		cpuset_add(&cpus, group->cpus[i]);
	if (!group->nr_cpus)
		return "-";
	return strlen(say_list(&cpus)) > WIDEST_CPUS ? say("%zu CPUs", group->nr_cpus) :
						       say_list(&cpus);
}

static const char *say_brief_parts(const struct report *report, const struct thread_group *group,
				   const struct actor_times *all, struct span whole)
{
	struct actor_times parts;
	const char *text = NULL;
	struct actor spare;

	if (whole.max < LEAST_SHARE * report->account.ns)
		return "-";
	parts = parts_sum_small(all, group);
	for_each_part(part, &parts)
		if (part < parts.list + MAX_NAMED && part->ns.max >= LEAST_SHARE * whole.max)
			text = say_joined(text, ", ",
					  say("%s %s", say_actor_briefly(part_actor(part, &spare)),
					      say_of(part->ns, whole)));
	free(parts.list);
	return text ?: "-";
}

const char *say_thread_cell(const struct report *report, const struct thread_group *group,
			    const struct thread_column *column)
{
	struct thread_value value = thread_value(report, group, column);
	const char *or_more = value.number.min < value.number.max ? "+" : "";

	if (!value.known)
		return "?";
	switch (column->unit) {
	case UNIT_COUNT:
		return say("%.0f%s", value.number.min, or_more);
	case UNIT_SHARE:
		return say_percent(report, value.number);
	case UNIT_SECONDS:
		return value.number.max ? say("%s%s", say_length(value.number.min), or_more) : "-";
	case UNIT_CPUS:
		return say_group_cpus(group);
	case UNIT_PARTS:
		return say_brief_parts(report, group, value.parts, group->sums.ns[column->figure]);
	default:
		return value.text;
	}
}

bool thread_cell_is_empty(const struct report *report, const struct thread_group *group,
			  const struct thread_column *column)
{
	static const char *const empty[] = { "?", "-", "0", "0.0", "other", "unknown 100%" };
	const char *cell = say_thread_cell(report, group, column);

	for_each_entry(words, empty)
		if (text_is(cell, *words))
			return true;
	return false;
}
