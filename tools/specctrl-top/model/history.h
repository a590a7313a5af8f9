/* SPDX-License-Identifier: GPL-2.0-only */
/* How a long run unfolded: its episodes, its worst minutes, what changed, and a series to draw. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include "model/gap.h"
#include "model/report.h"

#define MINUTE_NS (60.0 * NSEC_PER_SEC)

/* What the history follows. Only a workload is known to wait. */
enum series {
	SERIES_EXPOSED,
	SERIES_SHARED,
	SERIES_WAITED,
	NR_SERIES
};

/* The CPU, or with a workload the thread, that had the most of one series. */
struct peak {
	int cpu; /* -1 for a workload's thread */
	struct thread thread;
	struct span share;
};

static inline bool peak_exceeds(const struct peak *a, const struct peak *b)
{
	/* Shares that differ by less than a report shows are equal, and the earlier one stands. */
	return a->share.min > b->share.min + 0.0001 ||
	       (a->share.min >= b->share.min && a->share.max > b->share.max + 0.0001);
}

/* Who hurt whom in an episode of a workload, and how. */
struct incident {
	double lost_ns; /* 0 in any other episode */
	enum finding_id kind;
	struct actor
		victim; /* for a tenant as a whole ACTOR_OTHER, and for the workload of no kind */
	struct actor culprit;
	double longest_stall_ns;
};

/* A stretch with one verdict. Those of VERDICT_CLEAR are the stretches of sharing or waiting. */
struct episode {
	enum verdict verdict;
	struct moment from, to;
	enum series series;
	struct peak peak;
	struct incident incident;
};

/* A setting that was one thing at @from and another at @to. The values are NULL if unknown. */
struct setting_change {
	struct moment from, to;
	const char *id;
	char *before, *after;
};

/* The time that the worst CPU or thread of each step has had, summed since the start. */
struct point {
	struct moment moment;
	struct span ns[NR_SERIES];
};

/* These keep a history's size the same, however long the run. */
#define MAX_EPISODES 100 /* of each verdict; past that, the closest are joined */
#define MAX_CHANGES  400 /* past that, they are only counted */
#define MAX_POINTS   481 /* past that, every other one goes */

struct history {
	struct point points[MAX_POINTS]; /* the first is the start, and the last is the end */
	int nr_points;
	long nr_steps, stride;

	struct episode *episodes; /* in the order of their beginnings */
	size_t nr_episodes;
	long incidents_dropped;
	struct episode worst[NR_SERIES]; /* minutes, or all of a run that is shorter */

	struct setting_change changes[MAX_CHANGES];
	int nr_changes;
	long changes_dropped;

	struct cpu_course *cpus;
	int nr_cpus;

	/* These are of a recording. */
	bool leaves_out_end, was_cut_short;
	bool start_moves; /* as that of a flight recording does, so that offsets do not last */
	struct gaps gaps;
	bool gaps_hide_too_much; /* for what is left to pass for all */

	/*
	 * By measure: the CPUs that reached the threshold in some minute, and those that may have.
	 */
	struct cpuset suffered[NR_FIGURES], may_have_suffered[NR_FIGURES];
};

struct history *history_new(struct moment start);
void history_free(struct history *history);

static inline struct moment history_start(const struct history *history)
{
	return history->points[0].moment;
}

static inline struct moment history_end(const struct history *history)
{
	return history->points[history->nr_points - 1].moment;
}

/* Moves the end of the history to @to. */
void history_add_step(struct history *history, struct moment to,
		      const struct peak peaks[NR_SERIES]);

/* Adds @episode, which is no earlier than any other, or makes the last of its kind longer. */
void history_add_episode(struct history *history, const struct episode *episode);

/*
 * The same for an episode that has an incident, which joins only one of the same victim and
 * culprit. Past MAX_EPISODES the least goes, and a victim's only one goes last.
 */
void history_add_incident(struct history *history, const struct episode *episode);
void history_remove_episode(struct history *history, size_t index);

/* Whether @episode is an incident of @victim, or with NULL of the workload as a whole. */
bool episode_is_of(const struct episode *episode, const struct actor *victim);
bool episode_is_of_group(const struct episode *episode, const struct thread_group *group);

/* Returns what stands for a thread, a tenant or the workload as the victim of an incident. */
struct actor victim_of_group(const struct thread_group *group);

/* The incident in which @thread lost most, or NULL. */
const struct episode *worst_incident(const struct report *report,
				     const struct thread_group *thread);

/* The time that @thread lost in incidents of one kind. */
double incidents_time(const struct report *report, const struct thread_group *thread,
		      enum finding_id id);

#define for_each_episode(each, history)                                           \
	for (const struct episode *each = (history) ? (history)->episodes : NULL; \
	     each && each < (history)->episodes + (history)->nr_episodes; each++)

/* Copies the values. */
void history_add_change(struct history *history, struct moment from, const char *id,
			const char *before, const char *after);

/* The mean share of @series between point @index and the one before it. */
struct span history_share(const struct history *history, int index, enum series series);

#endif
