/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of finding. Each has a file in advise/ that finds it, and its words in view/findings/.
 */
#ifndef MODEL_FINDING_KIND_H
#define MODEL_FINDING_KIND_H

#include "model/thread_row.h"

#define QUEUE_KINDS (ANY_KIND & ~BUDGET_KINDS)

/*
 * A row has a kind's constant, the stem of its find_*() and *_words, and its id, which programs go
 * by. Of findings that are equally grave, a report lists the earlier kind first.
 */
#define FOR_EACH_IBRS_FINDING(X)                              \
	X(FINDING_MSR_DRIFT, drift, "msr-drift")              \
	X(FINDING_IDLE_IBRS, idle_ibrs, "idle-ibrs")          \
	X(FINDING_OFFLINE_IBRS, offline_ibrs, "offline-ibrs") \
	X(FINDING_SELF_IBRS, self_ibrs, "self-ibrs")          \
	X(FINDING_FORCED_IBRS, forced_ibrs, "forced-ibrs")    \
	X(FINDING_GUEST_IBRS, guest_ibrs, "guest-ibrs")       \
	X(FINDING_KERNEL_IBRS, kernel_ibrs, "kernel-ibrs")

/* These are about neighbours. They add the figure that is too high, and who can be to blame. */
#define FOR_EACH_CONTENTION_FINDING(X)                                                     \
	X(FINDING_BUSY_SIBLING, busy_sibling, "busy-sibling", FIGURE_SHARED, THREAD_KINDS) \
	X(FINDING_POLLING_SIBLING, polling_sibling, "polling-sibling", FIGURE_SHARED,      \
	  BIT(ACTOR_POLL))                                                                 \
	X(FINDING_SIBLING_IRQ, sibling_irq, "sibling-irq", FIGURE_SHARED, BIT(ACTOR_IRQ))  \
	X(FINDING_RUN_QUEUE, run_queue, "run-queue", FIGURE_WAITED, QUEUE_KINDS)           \
	X(FINDING_THROTTLED, throttled, "throttled", FIGURE_WAITED, BIT(ACTOR_QUOTA))      \
	X(FINDING_RT_THROTTLED, rt_throttled, "rt-throttled", FIGURE_WAITED, RT_KINDS)     \
	X(FINDING_OWN_IRQ, own_irq, "own-irq", FIGURE_INTERRUPTED, BIT(ACTOR_IRQ))         \
	X(FINDING_STALL, stall, "stall", FIGURE_LONGEST_STALL, ANY_KIND)

#define FOR_EACH_CONTROL_FINDING(X)                  \
	X(FINDING_TASK_SSBD, task_ssbd, "task-ssbd") \
	X(FINDING_TASK_STIBP, task_stibp, "task-stibp")

#define FOR_EACH_FINDING(X) \
	FOR_EACH_IBRS_FINDING(X) FOR_EACH_CONTENTION_FINDING(X) FOR_EACH_CONTROL_FINDING(X)

#define FINDING_CONSTANT(constant, ...) constant,

enum finding_id {
	FOR_EACH_FINDING(FINDING_CONSTANT) NR_FINDINGS
};

struct finding_kind {
	const char *id;
	enum figure figure;
	unsigned int culprits; /* a mask of kinds of actor; 0 unless it is about neighbours */
};

extern const struct finding_kind finding_kinds[NR_FINDINGS];

/* The state of the rows that a kind about neighbours rests on. Waiting of any sort is one. */
static inline enum thread_state finding_state(enum finding_id id)
{
	if (finding_kinds[id].figure == FIGURE_SHARED)
		return THREAD_RUNNING;
	return finding_kinds[id].figure == FIGURE_INTERRUPTED ? THREAD_INTERRUPTED :
								THREAD_RUNNABLE;
}

#endif
