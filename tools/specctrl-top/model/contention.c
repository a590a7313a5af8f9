// SPDX-License-Identifier: GPL-2.0-only
#include "model/contention.h"

static const struct actor *find_thread(const struct thread_table *table, int tid)
{
	for (size_t i = 0; tid && i < table->nr_actors; i++)
		if (actor_is_of(&table->actors[i], TASK_KINDS) &&
		    table->actors[i].thread.tid == tid)
			return &table->actors[i];
	return NULL;
}

/*
 * A unit may start programs that have nothing to do with each other, as cron does. So there, as
 * where no tenant is known, a selector says what belongs together.
 */
bool contention_is_own(const struct contention *contention, const struct workload_time *workload,
		       const struct thread *thread)
{
	const struct actor *victim = contention->worst->actor;
	const struct actor *other = find_thread(&workload->times, thread->tid);

	if (victim && other && (victim->tenant.kind || other->tenant.kind)) {
		if (!tenant_is_same(&victim->tenant, &other->tenant))
			return false;
		if (victim->tenant.kind != TENANT_UNIT ||
		    (workload->is_everything && !tenant_is_shared(&victim->tenant)))
			return true;
	}
	if (!workload->is_everything)
		return workload_has_thread(workload, thread->tid);
	return thread->pid && victim && thread->pid == victim->thread.pid;
}
