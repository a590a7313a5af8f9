/* SPDX-License-Identifier: GPL-2.0-only */
/* Judges each tenant of a workload as a whole, and finds who hurt whom. */
#ifndef ADVISE_TENANTS_H
#define ADVISE_TENANTS_H

#include "model/report.h"

/* The threads must have been judged. */
void judge_tenants(const struct report *report);

/* A login session, or a cgroup with no tenant, holds programs that do not belong together. */
static inline bool tenant_is_judged(const struct thread_group *tenant)
{
	return tenant->actor->tenant.kind && !tenant_is_shared(&tenant->actor->tenant);
}

#endif
