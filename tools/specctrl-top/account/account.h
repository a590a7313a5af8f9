/* SPDX-License-Identifier: GPL-2.0-only */
/* What happened between two samples. Times are shares of the interval; NAN is unknown. */
#ifndef ACCOUNT_ACCOUNT_H
#define ACCOUNT_ACCOUNT_H

#include "account/claim.h"
#include "account/guest_time.h"
#include "model/span.h"
#include "model/states.h"

struct state_interval {
	double entries;
	struct span share;
	struct claim ibrs;
};

struct cpu_interval {
	bool measured; /* it was online and watched throughout */
	bool traced;
	double busy;
	double kernel;
	struct span held; /* idle, or offline, with the IBRS bit set */
	struct state_interval states[NR_STATES];
	struct claim offline_ibrs;

	struct span exposed;
	struct span exposed_idle;   /* the part that online siblings are to blame for */
	struct span beside_busy;    /* running while a sibling ran */
	struct span beside_kernel;  /* running while a sibling ran in the kernel */
	enum answer hidden_sibling; /* it has an offline one, and we cannot tell which */
	struct guest_time guest;

	struct cpu_sample last; /* for what is not a counter */
};

struct account {
	double seconds;	  /* 0 for a saved tree, which shows no activity */
	uint64_t wall_ns; /* its end, since 1970 */
	struct source_status sources[NR_SOURCES];
	struct machine machine; /* as at the end, but with the strictest limits of the interval */
	struct latency_bounds dma;
	struct cpuset unpaired; /* offline CPUs whose core is not known */
	enum answer has_legacy_ibrs;
	struct cpu_interval *cpus;
};

void account_between(struct account *interval, const struct sample *before,
		     const struct sample *after);
void account_of_saved(struct account *interval, const struct machine *machine);
void account_free(struct account *interval);

/* Makes @interval start where @earlier did. */
void interval_extend_back(struct account *interval, const struct account *earlier);

/* The masks of a CPU's states that hold IBRS, that clear it, or of which that is UNKNOWN. */
unsigned int interval_states_where(const struct account *interval, int cpu, enum answer ibrs_on);

/* The weakest evidence behind the states that a CPU spent its idle time in. */
enum evidence interval_evidence(const struct account *interval, int cpu);

/* These are NAN where the bounds are too far apart to stand for one figure. */
double interval_exposed(const struct cpu_interval *cpu);
double interval_share(const struct cpu_interval *cpu, struct span span);

double interval_entries(const struct cpu_interval *cpu);

#endif
