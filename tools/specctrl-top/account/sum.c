// SPDX-License-Identifier: GPL-2.0-only
/* Adding one account to another. */
#include <stdlib.h>

#include "account/account.h"
#include "account/epoch.h"
#include "account/guest_time.h"
#include "account/unseen_threads.h"
#include "lib/fail.h"

static void add_states(struct cpu_time *sum, const struct cpu_time *later, unsigned int states)
{
	for_each_state(state, states) {
		const struct state_time *more = &later->states[state];
		struct state_time *total = &sum->states[state];

		/* A status is of the time in the state. Evidence gathers, so the later wins. */
		if (!total->ns.max || total->ibrs.on == more->ibrs.on)
			total->ibrs = more->ibrs;
		else if (more->ns.max)
			total->ibrs = IBRS_STATUS_UNKNOWN;
		total->entries += more->entries;
		span_add(&total->ns, more->ns);
	}
}

/* After a change of driver, a state's number means another state. */
static void forget_states(struct cpu_time *time, double ns)
{
	for_each_state(state, ALL_STATES)
		time->states[state] =
			(struct state_time){ NAN, { 0, ns - time->busy.min }, IBRS_STATUS_UNKNOWN };
}

/* Boyer and Moore's vote: a thread with most of the weight is the one left standing. */
static void vote(struct thread *leader, double *lead_ns, const struct thread *thread, double ns)
{
	if (!thread->tid)
		return;
	if (!leader->tid)
		*lead_ns = 0;
	*lead_ns += leader->tid == thread->tid ? ns : -ns;
	if (leader->tid == thread->tid || *lead_ns <= 0)
		*leader = *thread;
	*lead_ns = fabs(*lead_ns);
}

static void add_cpu(struct cpu_time *sum, const struct cpu_time *later, unsigned int states)
{
	sum->measured_ns += later->measured_ns;
	sum->untraced |= later->untraced;
	sum->idle_ticks_ns += later->idle_ticks_ns;
	sum->steal_ns += later->steal_ns;
	sum->run_delay_ns += later->run_delay_ns;
	span_add(&sum->busy, later->busy);
	span_add(&sum->kernel, later->kernel);
	span_add(&sum->held, later->held);
	span_add(&sum->exposed, later->exposed);
	span_add(&sum->shared, later->shared);
	span_add(&sum->beside_busy, later->beside_busy);
	for (int activity = 0; activity < NR_ACTIVITIES; activity++)
		span_add(&sum->held_beside[activity], later->held_beside[activity]);
	add_states(sum, later, states);
	guest_time_add(&sum->guest, &later->guest);
	vote(&sum->thread, &sum->thread_lead_ns, &later->thread, later->thread_lead_ns);
	vote(&sum->victim, &sum->victim_lead_ns, &later->victim, later->victim_lead_ns);
	sum->thread_gone = later->thread_gone || sum->thread.tid != later->thread.tid;

	/* The worst drift is kept, by UNKNOWN < NO < YES: any other bit, IBRS off, IBRS on. */
	if (later->drift.taken &&
	    reading_ibrs_drift(&later->drift) >= reading_ibrs_drift(&sum->drift))
		sum->drift = later->drift;

	sum->offline_ibrs = later->offline_ibrs;
	sum->hardware = later->hardware;
	sum->has_cache = later->has_cache;
	sum->cache = later->cache;
}

static void make_room(struct account *sum, int nr_cpus)
{
	if (nr_cpus <= sum->nr_cpus)
		return;
	sum->cpus = must(reallocarray(sum->cpus, nr_cpus, sizeof(*sum->cpus)));
	memset(sum->cpus + sum->nr_cpus, 0, (nr_cpus - sum->nr_cpus) * sizeof(*sum->cpus));
	sum->nr_cpus = nr_cpus;
}

static void add_cpus(struct account *sum, const struct account *later)
{
	bool same_states = machine_same_states(&account_now(sum)->machine,
					       &account_now(later)->machine);
	unsigned int states = BIT(STATE_DEFAULT) | (BIT(account_now(later)->machine.nr_states) - 1);

	make_room(sum, later->nr_cpus);
	for (int cpu = 0; cpu < later->nr_cpus; cpu++) {
		if (!same_states)
			forget_states(&sum->cpus[cpu], sum->ns);
		add_cpu(&sum->cpus[cpu], &later->cpus[cpu], states);
	}
}

void account_add_copy(struct account *sum, const struct account *later)
{
	account_add_workload(sum, later);
	if (sum->nr_epochs) {
		add_cpus(sum, later);
	} else {
		sum->cpus = must_dup(later->cpus, later->nr_cpus, sizeof(*sum->cpus));
		sum->nr_cpus = later->nr_cpus;
	}
	for (size_t i = 0; i < later->nr_epochs; i++)
		epoch_append(sum, later->epochs[i]);

	sleeps_add(&sum->sleeps, later->sleeps);
	sum->ns += later->ns;
	sum->pressure_ns += later->pressure_ns;
	sum->wall_ns = later->wall_ns;
	sum->has_legacy_ibrs = later->has_legacy_ibrs;
	memcpy(sum->sources, later->sources, sizeof(sum->sources));
}

void account_add(struct account *sum, struct account *later)
{
	if (!sum->nr_epochs) {
		*sum = *later;
		*later = (struct account){};
		return;
	}
	account_add_copy(sum, later);
	account_free(later);
}

void account_copy(struct account *to, const struct account *from)
{
	*to = (struct account){};
	account_add_copy(to, from);
}
