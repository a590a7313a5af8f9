// SPDX-License-Identifier: GPL-2.0-only
#include "model/actor.h"

#include <limits.h>
#include <stdlib.h>

#include "lib/text.h"

const char *const policy_ids[NR_POLICIES + 1] = {
	[POLICY_UNKNOWN] = "unknown",	[POLICY_OTHER] = "other",
	[POLICY_FIFO] = "fifo",		[POLICY_RR] = "rr",
	[POLICY_BATCH] = "batch",	[POLICY_IDLE] = "idle",
	[POLICY_DEADLINE] = "deadline", [POLICY_EXT] = "ext",
};

struct actor actor_rest_of_tenant(const struct actor *actor)
{
	struct actor rest = { ACTOR_OTHER, .tenant = actor->tenant };

	*rest.tenant.container = '\0';
	return rest;
}

/* libvirt gives each vCPU a cgroup. Elsewhere QEMU's name for the thread tells: "CPU 3/KVM". */
int actor_vcpu(const struct actor *actor)
{
	const char *digits = text_after(actor->thread.comm, "CPU ");
	struct tenant_cgroup cgroup;
	char *end;
	long vcpu;

	if (actor->tenant.kind != TENANT_VM)
		return NO_VCPU;
	tenant_cgroup_parse(&cgroup, actor->cgroup);
	if (cgroup.vcpu != NO_VCPU || !digits)
		return cgroup.vcpu;
	vcpu = strtol(digits, &end, 10);
	return end > digits && *end == '/' && vcpu >= 0 && vcpu <= INT_MAX ? (int)vcpu : NO_VCPU;
}

bool actor_is(const struct actor *a, const struct actor *b)
{
	if (a->kind == ACTOR_IRQ || b->kind == ACTOR_IRQ)
		return a->kind == b->kind && a->irq == b->irq &&
		       (a->irq != NO_IRQ || !strcmp(a->name, b->name));
	return a->thread.tid && a->thread.tid == b->thread.tid && a->born == b->born;
}

/* A thread stays itself when its name or cgroup changes, unless that is all we know it by. */
int actor_compare(const struct actor *a, const struct actor *b)
{
	int order = ORDER(a->kind, b->kind);

	if (order)
		return order;
	if (a->kind == ACTOR_OTHER)
		return tenant_compare(&a->tenant, &b->tenant);
	if (a->kind == ACTOR_QUOTA)
		return strcmp(a->cgroup, b->cgroup);
	if (actor_is_of(a, TASK_KINDS)) {
		order = ORDER(a->thread.pid, b->thread.pid) ?: ORDER(a->thread.tid, b->thread.tid);
		order = order ?: ORDER(a->born, b->born);
		return order || a->thread.tid ? order : strcmp(a->thread.comm, b->thread.comm);
	}
	order = ORDER(a->state, b->state) ?: ORDER(a->irq, b->irq);
	order = order ?: ORDER(a->ibrs, b->ibrs);
	return order ?: strcmp(a->name, b->name);
}

/* Only /proc tells of speculation controls, and a cgroup that has been removed has no path. */
void actor_update(struct actor *actor, const struct actor *later)
{
	actor->thread.ssbd = later->thread.ssbd ?: actor->thread.ssbd;
	actor->thread.stibp = later->thread.stibp ?: actor->thread.stibp;
	actor->parent = later->parent;
	actor->exited |= later->exited;
	memcpy(actor->thread.comm, later->thread.comm, sizeof(actor->thread.comm));
	memcpy(actor->process_comm, later->process_comm, sizeof(actor->process_comm));
	if (*later->cgroup)
		memcpy(actor->cgroup, later->cgroup, sizeof(actor->cgroup));
	if (*later->name)
		memcpy(actor->name, later->name, sizeof(actor->name));
	if (later->tenant.kind)
		actor->tenant = later->tenant;
	if (later->spawner.pid)
		actor->spawner = later->spawner;
	if (later->policy) {
		actor->policy = later->policy;
		actor->priority = later->priority;
	}
}

void actor_set_policy(struct actor *actor, int sched_policy, int rt_priority, int nice)
{
	/* As in include/uapi/linux/sched.h, where 4 is reserved. */
	static const enum policy policies[] = { POLICY_OTHER,	 POLICY_FIFO,	 POLICY_RR,
						POLICY_BATCH,	 POLICY_UNKNOWN, POLICY_IDLE,
						POLICY_DEADLINE, POLICY_EXT };

	actor->policy = sched_policy >= 0 && sched_policy < ARRAY_SIZE(policies) ?
				policies[sched_policy] :
				POLICY_UNKNOWN;
	actor->priority = actor_is_realtime(actor) ? rt_priority : nice;
}

bool actor_asks_to_wait(const struct actor *actor)
{
	return actor->policy == POLICY_IDLE || actor->policy == POLICY_BATCH ||
	       (!actor_is_realtime(actor) && actor->priority > 0);
}
