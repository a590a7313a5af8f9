// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/stall_log.h"

#include <stdlib.h>

#include "lib/fail.h"

/* A stall as one interval saw it. */
struct sighting {
	const struct thread_table *table;
	const struct stall *stall;
	bool is_latest, is_chosen;
};

struct sightings {
	struct sighting *list;
	size_t count;
};

struct copying {
	struct thread_table *to;
	const struct thread_table *from;
	size_t first; /* of the actors of @to that may be used again */
};

static void copy_actor(int *index, void *arg)
{
	const struct copying *copying = arg;
	struct thread_table *to = copying->to;
	const struct actor *actor = table_actor(copying->from, *index);
	size_t i = copying->first;

	while (i < to->nr_actors && actor_compare(&to->actors[i], actor))
		i++;
	*index = i < to->nr_actors ? (int)i : table_add_actor(to, actor);
}

void stall_log_add(struct stall_log *log, const struct account *account, long number)
{
	struct logged_interval *interval = &log->intervals[number % STALL_LOG_LENGTH];
	const struct workload_time *workload = account->workload;
	struct thread_table *table = &interval->table;

	table_free(table);
	interval->number = workload && workload->has_stalls ? number : 0;
	interval->seconds = account_seconds(account);
	if (!interval->number)
		return;
	for_each_stall(stall, &workload->times.stalls) {
		if (workload_may_complain(workload, table_actor(&workload->times, stall->who)))
			stalls_add(&table->stalls, stall);
	}
	stalls_visit_actors(&table->stalls, copy_actor,
			    &(struct copying){ table, &workload->times });
}

void stall_log_free(struct stall_log *log)
{
	for_each_entry(interval, log->intervals)
		table_free(&interval->table);
	table_free(&log->listed);
}

static void add_sighting(struct sightings *all, struct sighting sighting)
{
	all->list = must_grow(all->list, all->count, sizeof(sighting));
	all->list[all->count++] = sighting;
}

static bool is_same_stall(const struct sighting *a, const struct sighting *b)
{
	return a->stall && b->stall && a->stall->began_ns == b->stall->began_ns &&
	       !actor_compare(table_actor(a->table, a->stall->who),
			      table_actor(b->table, b->stall->who));
}

/* Goes back from @number for as long as no interval is missing. */
static struct sightings gather(struct stall_log *log, const struct cpuset *scope, long number,
			       struct sighting chosen)
{
	struct sightings all = {};

	for (long n = number; n > 0 && log->intervals[n % STALL_LOG_LENGTH].number == n; n--) {
		const struct logged_interval *interval = &log->intervals[n % STALL_LOG_LENGTH];

		log->seconds += interval->seconds;
		for_each_stall(stall, &interval->table.stalls) {
			struct sighting sighting = { &interval->table, stall, n == number };

			if (!cpuset_has(scope, stall->cpu))
				continue;
			sighting.is_chosen = is_same_stall(&sighting, &chosen);
			/* A stall only grows, so its latest sighting stands for it. */
			if (sighting.is_chosen)
				chosen.stall = NULL;
			add_sighting(&all, sighting);
		}
	}
	if (chosen.stall)
		add_sighting(&all, chosen);
	return all;
}

static int longest_first(const void *first, const void *second)
{
	const struct sighting *a = first, *b = second;

	return ORDER(b->stall->ns, a->stall->ns)		     ?:
		       ORDER(a->stall->began_ns, b->stall->began_ns) ?:
		       ORDER(b->is_chosen, a->is_chosen)	     ?:
		       ORDER(b->is_latest, a->is_latest)	     ?:
								       ORDER(a->stall, b->stall);
}

/* Stalls share no culprit, as its name or its priority may have changed between them. */
static void offer(struct stall_log *log, const struct sighting *sighting)
{
	struct thread_table *listed = &log->listed;
	struct copying copying = { listed, sighting->table };
	struct stall stall = *sighting->stall;

	if (!sighting->is_chosen && listed->stalls.count >= MAX_STALLS)
		return;
	copy_actor(&stall.who, &copying);
	if (sighting->is_chosen)
		log->selected = (int)listed->stalls.count;
	else if (!stall_deserves_a_place(&listed->stalls, &stall))
		return;

	copying.first = listed->nr_actors;
	for_each_stall_part(part, &stall.behind) {
		copy_actor(&part->actor, &copying);
	}
	for_each_stall_part(part, &stall.sibling) {
		copy_actor(&part->actor, &copying);
	}
	stall.goes_on &= sighting->is_latest;
	stalls_add(&listed->stalls, &stall);
}

void stall_log_list(struct stall_log *log, const struct report *report, long number)
{
	struct thread_table before = log->listed;
	struct sighting chosen = { &before, log->has_chosen ? stall_log_selected(log) : NULL,
				   .is_chosen = true };
	struct sightings all = {};

	log->listed = (struct thread_table){};
	log->seconds = 0;
	log->selected = 0;
	if (report->workload)
		all = gather(log, &report->workload->scope, number, chosen);
	if (all.count)
		qsort(all.list, all.count, sizeof(*all.list), longest_first);
	for (size_t i = 0; i < all.count; i++)
		offer(log, &all.list[i]);
	log->has_chosen &= all.count > 0;
	free(all.list);
	table_free(&before);
}

void stall_log_move(struct stall_log *log, int by)
{
	int count = (int)log->listed.stalls.count;

	log->selected = MAX(MIN(log->selected + by, count - 1), 0);
	log->has_chosen = count;
}

void stall_log_forget_choice(struct stall_log *log)
{
	log->selected = 0;
	log->has_chosen = false;
}

const struct stall *stall_log_selected(const struct stall_log *log)
{
	return log->listed.stalls.count ? &log->listed.stalls.list[log->selected] : NULL;
}
