/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread, or whatever else can have a CPU or keep a thread from one. */
#ifndef MODEL_ACTOR_H
#define MODEL_ACTOR_H

#include "model/cgroup_path.h"
#include "model/tenant.h"
#include "model/thread.h"

enum actor_kind {
	ACTOR_UNKNOWN,
	ACTOR_OTHER, /* threads or interrupts too small or too many to name; see @tenant */
	ACTOR_THREAD,
	ACTOR_GUEST, /* a thread, while it is in guest mode */
	ACTOR_IRQ,
	ACTOR_IDLE,
	ACTOR_IDLE_THREAD, /* on its way into an idle state, or out of one */
	ACTOR_CHILDREN,	   /* the short-lived threads and processes that a process starts */

	/* These are the budgets that can run out. */
	ACTOR_QUOTA,
	ACTOR_RT_BUDGET,
	ACTOR_FAIR_SERVER, /* a thread, while the kernel runs it ahead of a real-time one */

	/* Telling these from the others takes the machine's description, so samples lack them. */
	ACTOR_POLL,
	ACTOR_OFFLINE,
	ACTOR_NONE, /* there is no sibling */
	NR_ACTOR_KINDS
};

/* These are masks of kinds. */
#define ANY_KIND (BIT(NR_ACTOR_KINDS) - 1)
#define TASK_KINDS \
	(BIT(ACTOR_THREAD) | BIT(ACTOR_GUEST) | BIT(ACTOR_CHILDREN) | BIT(ACTOR_FAIR_SERVER))
#define THREAD_KINDS  ((TASK_KINDS & ~BIT(ACTOR_FAIR_SERVER)) | BIT(ACTOR_OTHER))
#define IDLE_KINDS    (BIT(ACTOR_IDLE) | BIT(ACTOR_POLL) | BIT(ACTOR_IDLE_THREAD))
#define SHARING_KINDS (THREAD_KINDS | BIT(ACTOR_IRQ) | BIT(ACTOR_POLL) | BIT(ACTOR_IDLE_THREAD))
#define RT_KINDS      (BIT(ACTOR_RT_BUDGET) | BIT(ACTOR_FAIR_SERVER))
#define BUDGET_KINDS  (RT_KINDS | BIT(ACTOR_QUOTA))

enum policy {
	POLICY_UNKNOWN,
	POLICY_OTHER,
	POLICY_FIFO,
	POLICY_RR,
	POLICY_BATCH,
	POLICY_IDLE,
	POLICY_DEADLINE,
	POLICY_EXT,
	NR_POLICIES
};

/* As chrt(1) spells them, up to a NULL. */
extern const char *const policy_ids[NR_POLICIES + 1];

/* The lasting process from which a short-lived thread or process descends. */
struct spawner {
	int pid; /* 0 for a thread that is not known to have been short-lived */
	uint64_t born;
	char comm[16];
};

/* The most of one thread's time that may have been counted under ACTOR_OTHER. */
struct unnamed_time {
	uint64_t ran_ns, waited_ns, exposed_ns;
};

#define NO_IRQ (-1)

struct actor {
	enum actor_kind kind;
	struct thread thread; /* its ids are 0 if it is outside our pid namespace */
	uint64_t born;	      /* in ticks since boot, as ids are used again */
	int parent;	      /* of its process */
	char process_comm[16];
	char cgroup[CGROUP_PATH_SIZE]; /* empty if unknown */
	struct tenant tenant;	       /* ACTOR_OTHER has one if its threads are all of that one */
	enum policy policy;
	int priority; /* the real-time priority, or else the nice value */
	bool exited;
	struct spawner spawner;
	struct unnamed_time unnamed;

	/*
	 * An interrupt's, a kworker's work, the latest of the children, or in an account a state's.
	 */
	char name[64];
	int irq;	  /* an interrupt's number, or NO_IRQ for the kernel's own */
	int state;	  /* in a sample */
	enum answer ibrs; /* in an account: whether an idle or offline sibling held legacy IBRS */
};

static inline bool actor_is_of(const struct actor *actor, unsigned int kinds)
{
	return BIT(actor->kind) & kinds;
}

static inline bool actor_has_name(const struct actor *actor)
{
	return actor_is_of(actor, TASK_KINDS | BIT(ACTOR_IRQ));
}

static inline bool policy_is_realtime(enum policy policy)
{
	return policy == POLICY_FIFO || policy == POLICY_RR || policy == POLICY_DEADLINE;
}

static inline bool actor_is_realtime(const struct actor *actor)
{
	return policy_is_realtime(actor->policy);
}

static inline const char *actor_process_name(const struct actor *actor)
{
	return *actor->process_comm ? actor->process_comm : actor->thread.comm;
}

/* What stands for the threads of @actor's tenant that are not named one by one. */
struct actor actor_rest_of_tenant(const struct actor *actor);

/* The number of the vCPU that a thread of a virtual machine runs, or NO_VCPU. */
int actor_vcpu(const struct actor *actor);

/* Whether both are one interrupt, or one thread, in guest mode or out of it. */
bool actor_is(const struct actor *a, const struct actor *b);

/* Orders actors, and gives 0 for two sightings of the same one. */
int actor_compare(const struct actor *a, const struct actor *b);

/* Takes what a later sighting knows. */
void actor_update(struct actor *actor, const struct actor *later);

/* Takes the kernel's own number for a policy, and the two priorities that a thread has. */
void actor_set_policy(struct actor *actor, int sched_policy, int rt_priority, int nice);

/* Whether its policy or its nice value says that others are to go first. */
bool actor_asks_to_wait(const struct actor *actor);

#endif
