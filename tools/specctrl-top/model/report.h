/* SPDX-License-Identifier: GPL-2.0-only */
/* An account, judged: the verdict and the findings behind it. It has no words; the views do. */
#ifndef MODEL_REPORT_H
#define MODEL_REPORT_H

#include "model/account.h"
#include "model/contention.h"
#include "model/finding_kind.h"
#include "model/fix.h"
#include "model/headline.h"
#include "model/measurement.h"
#include "model/obstacles.h"

/* A later one outranks an earlier. */
enum verdict {
	VERDICT_CLEAR,
	VERDICT_UNKNOWN,
	VERDICT_AT_RISK,
	VERDICT_AFFECTED,
};

/* Causes, with the description of the machine that explains them. */
struct causes {
	unsigned int mask;
	const struct idle_model *idle;
	struct obstacles obstacles; /* for idle-ibrs */
};

/* How measure could find what a finding costs. */
struct experiment_plan {
	bool possible;
	enum vary vary;
	int cpu; /* on a free core that would show the same, or -1 */
};

struct finding {
	enum finding_id id;
	enum verdict verdict; /* what it alone would make the verdict */
	struct cpuset cpus, siblings;
	int victim, sibling; /* the worst of each, or -1 */
	struct span ns;	     /* for that victim; NAN where there is none to give */
	enum evidence evidence;

	unsigned int states; /* in which the siblings idled, of the machine in @states_of */
	const struct machine *states_of;
	struct reading reading; /* for msr-drift */
	struct contention
		contention; /* for a workload's neighbours, and its speculation controls */

	struct causes present, gone;
	bool over; /* it has stopped, and has fixes only if it is likely to come back */
	struct course course;
	struct fix *fixes; /* the cheapest first */
	size_t nr_fixes;
	struct experiment_plan experiment;
};

static inline bool finding_is_of_neighbours(const struct finding *finding)
{
	return finding_kinds[finding->id].culprits;
}

/* What the verdict rests on. */
enum reason_id {
	REASON_FINDING,	       /* the first */
	REASON_SEVERAL_CAUSES, /* of which none reached the threshold alone */

	REASON_MODE_UNKNOWN,
	REASON_NO_CPUS,
	REASON_NO_THREADS,
	REASON_IN_GUEST,
	REASON_PAIRING_UNKNOWN,
	REASON_OFFLINE_UNKNOWN,
	REASON_HOTPLUG,
	REASON_BOUNDS,
	REASON_FILES_MISSING,
	REASON_FAMILY_UNKNOWN,
	REASON_GOVERNOR_UNKNOWN,
	REASON_LIMIT_UNREAD,
	REASON_GUEST_UNSAMPLED,
	REASON_GUEST_BOUNDS,
	REASON_CPUS_UNLISTED,

	/* These are of a saved machine alone. */
	REASON_CPUS_UNSAVED,
	REASON_LIMIT_UNSAVED,
	REASON_HELD_SINCE_BOOT,
	REASON_SAVED_VERDICT,

	REASON_NOT_LEGACY,
	REASON_NO_SIBLING,
	REASON_STATES_CLEAR,
};

struct reason {
	enum reason_id id;
	int cpu;
	struct span ns;
	unsigned int states;
};

#define DEFAULT_STALL_NS (10.0 * NSEC_PER_MSEC)

struct scope {
	bool all_cpus;
	struct cpuset cpus; /* the possible victims */
	double threshold;
	double stall_ns;    /* from which a stall is noisy; 0 for the default */
	bool seeks_victims; /* nobody chose the workload, so the verdict is still of the CPUs */
};

static inline double scope_stall_ns(const struct scope *scope)
{
	return scope->stall_ns ?: DEFAULT_STALL_NS;
}

struct report {
	struct account account;
	const struct machine *machine; /* as it is at the end */
	const struct idle_model *idle;

	double threshold, threshold_ns, stall_ns;
	struct cpuset
		victims;     /* those in scope that are online, or were measured while they were */
	struct cpuset shown; /* the CPUs in scope, and their siblings */

	struct workload_report *workload; /* or NULL; it narrows the scope */
	bool seeks_victims;
	struct sleep_report *sleeps; /* or NULL */

	struct history *history; /* of a whole run, or NULL */
	bool by_minute;		 /* what any minute of the history suffered counts for the whole */

	bool brief; /* only the verdict is wanted, so findings and fixes may be missing */
	enum verdict verdict;
	struct reason reason;
	struct finding **findings; /* the worst first */
	size_t nr_findings;
	struct headline headline; /* unless it is brief */
};

void report_free(struct report *report);

struct finding *report_add_finding(struct report *report, enum finding_id id, enum verdict verdict);
void finding_add_fix(struct finding *finding, const struct fix *fix);

/* Whether a time is surely at the threshold or over it; UNKNOWN if its bounds straddle that. */
static inline enum answer over_threshold(const struct report *report, struct span ns)
{
	if (ns.max < report->threshold_ns || !ns.max)
		return NO;
	return ns.min >= report->threshold_ns && ns.min > 0 ? YES : UNKNOWN;
}

/* Groups the workload's threads by @key, and those beside and ahead of them by @other. */
struct thread_groups report_group(const struct report *report, enum group_key key,
				  enum group_key other);

/* Shallow copies, which have the machine and the causes of a finding that is over as present. */
struct report report_as_it_was(const struct report *report, const struct finding *finding,
			       struct finding *past);

/* The thread to name as the victim on @cpu. Its id is 0 if there is none. */
const struct thread *report_victim(const struct report *report, int cpu);

static inline bool report_is_online(const struct report *report, int cpu)
{
	return cpuset_has(&report->machine->online, cpu);
}

#endif
