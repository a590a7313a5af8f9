// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/hurt_table.h"

#include <libsmartcols.h>

#include "lib/fail.h"
#include "view/table/thread_cell.h"
#include "view/table/thread_table.h"
#include "view/words/actor_text.h"
#include "view/words/tenant_text.h"

const char *const hurt_headings[NR_HURT_COLUMNS] = { "Victim", "How", "Culprit", "Time%" };

static bool is_itself(const struct hurt *hurt)
{
	return actor_is_of(hurt->culprit, THREAD_KINDS) &&
	       !group_compare(GROUP_BY_TENANT, hurt->victim->actor, hurt->culprit);
}

bool hurts_are_worth_a_table(const struct report *report)
{
	const struct workload_report *workload = report->workload;

	for (size_t i = 0; workload && i < workload->nr_hurts; i++) {
		const struct hurt *hurt = &workload->hurts[i];

		if (hurt->victim->actor->tenant.kind &&
		    (workload->tenants.count > 1 ||
		     (hurt->culprit->tenant.kind && !is_itself(hurt))))
			return true;
	}
	return false;
}

/* The root cgroup has the kernel's threads, and on a machine with no systemd all the others. */
static const char *say_party(const struct actor *actor)
{
	return actor->tenant.kind ? actor->tenant.name : say("cgroup %s", tenant_group_name(actor));
}

static const char *say_culprit(const struct hurt *hurt)
{
	const struct actor *culprit = hurt->culprit;

	if (culprit->kind == ACTOR_QUOTA)
		return tenant_is_same(&culprit->tenant, &hurt->victim->actor->tenant) ?
			       "its quota" :
			       say_actor(culprit);
	if (!actor_is_of(culprit, THREAD_KINDS))
		return say_actor(culprit);
	if (culprit->kind == ACTOR_OTHER && !culprit->tenant.kind)
		return "others, too many to name";
	return is_itself(hurt) ? "itself" : say_party(culprit);
}

void say_hurt_cells(const struct report *report, const struct hurt *hurt,
		    const char *cells[NR_HURT_COLUMNS])
{
	static const char *const verbs[] = {
		[THREAD_RUNNING] = "shared a core with",
		[THREAD_INTERRUPTED] = "lost its CPU to",
		[THREAD_RUNNABLE] = "waited behind",
	};

	cells[HURT_VICTIM] = say_party(hurt->victim->actor);
	cells[HURT_HOW] = actor_is_of(hurt->culprit, BUDGET_KINDS) ? "was throttled by" :
								     verbs[hurt->state];
	cells[HURT_CULPRIT] = say_culprit(hurt);
	cells[HURT_TIME] = say_percent(report, hurt->ns);
}

void hurts_print_table(const struct report *report, FILE *out)
{
	struct libscols_table *table;

	if (!hurts_are_worth_a_table(report))
		return;
	table = text_table_new(out);
	for (int i = 0; i < NR_HURT_COLUMNS; i++)
		must(scols_table_new_column(table, hurt_headings[i], 0,
					    i == HURT_TIME ? SCOLS_FL_RIGHT : 0));
	for (size_t i = 0; i < report->workload->nr_hurts; i++) {
		struct libscols_line *line = must(scols_table_new_line(table, NULL));
		const char *cells[NR_HURT_COLUMNS];

		say_hurt_cells(report, &report->workload->hurts[i], cells);
		for (int j = 0; j < NR_HURT_COLUMNS; j++)
			scols_line_set_data(line, j, cells[j]);
	}
	text_table_finish(table, out);
}
