/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the findings about a workload's neighbours have in common: choosing the victims, their CPUs
 * and the culprits. Each is found once, however many threads and cores it concerns.
 */
#ifndef ADVISE_CONTENTION_H
#define ADVISE_CONTENTION_H

#include "model/report.h"

struct contention_rule {
	enum finding_id id;

	/*
	 * On a full machine several kinds all say that there is too much work, and one is enough.
	 */
	bool follows_from_load;

	/* The time for which @thread suffered this, if that is enough to count. */
	struct span (*suffered)(const struct report *report, const struct thread_group *thread,
				enum finding_id id);
	void (*name_culprits)(const struct report *report, struct finding *finding);
	void (*add_fixes)(const struct report *report, struct finding *finding);
};

void find_contention(struct report *report, const struct contention_rule *rule);

/* Sorts the report's findings from @first on, the costliest first. */
void sort_contention(struct report *report, size_t first);

/* The kind that accounts for most of one of a thread's figures. */
enum finding_id main_kind_of(const struct report *report, const struct thread_group *thread,
			     enum figure figure);

/*
 * A thread suffers a kind's part of a figure that is too high, unless that part is slight.
 * Otherwise it suffers what it lost in incidents of the kind.
 */
struct span suffered_by_share(const struct report *report, const struct thread_group *thread,
			      enum finding_id id);

/* The same, or all of that part if it was behind most of the thread's worst stall. */
struct span suffered_by_share_or_stall(const struct report *report,
				       const struct thread_group *thread, enum finding_id id);

/* Names those that had a notable part in what the victims suffered. */
void name_notable_culprits(const struct report *report, struct finding *finding);

/* Names the culprits of @thread's incidents of the finding's kind, that of the worst first. */
void name_culprits_of_incidents(const struct report *report, const struct thread_group *thread,
				struct finding *finding);

/* Adds one, unless it is there, or has no name, or there is no room. */
void name_culprit(struct finding *finding, const struct actor *actor);

/* A culprit or a CPU is named if it had this part of what the finding is about. */
#define NOTABLE_PART 0.1

#endif
