/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The account of a stretch of time: what each CPU did, and beside what. Times are whole
 * nanoseconds, so accounts add exactly and in any grouping. Where only bounds are known, a time
 * is a span; NAN is a count that is not known.
 */
#ifndef MODEL_ACCOUNT_H
#define MODEL_ACCOUNT_H

#include "model/idle.h"
#include "model/sample.h"
#include "model/span.h"

/* What a sibling was doing. */
enum activity {
	ACTIVITY_IDLE,
	ACTIVITY_OFFLINE,
	ACTIVITY_THREAD, /* running, and not known to be either of the next two */
	ACTIVITY_KERNEL,
	ACTIVITY_GUEST, /* running a KVM guest that had IBRS set */
	NR_ACTIVITIES
};

#define HIDDEN_SIBLING (-1) /* one of the offline CPUs whose core is not known */

/* For how long a CPU ran beside one activity of one sibling. All but @ns is its key. */
struct row {
	int sibling;
	enum activity activity;
	unsigned int states; /* one idle state where that is known, or else those that it may be */
	struct ibrs_status ibrs; /* whether the sibling held the kind of IBRS that slows a core */
	struct span ns;
};

/* The part of a row's time for which the sibling held IBRS. */
static inline struct span row_held(const struct row *row)
{
	return (struct span){ row->ibrs.on == YES ? row->ns.min : 0,
			      row->ibrs.on == NO ? 0 : row->ns.max };
}

struct epoch_cpu {
	size_t first_row, nr_rows; /* those of the epoch's that have this CPU as the victim */
	double polled_ns, held_ns; /* its own idle time: in POLL at least, and with IBRS at most */
};

/*
 * All the time in which the machine had one description. An interval in which that changed has an
 * epoch of its own, which the stricter settings of the two sides describe.
 */
struct epoch {
	struct machine machine;
	struct idle_model idle;
	double ns;
	struct epoch_cpu *cpus;
	struct row *rows;
	size_t nr_rows, room_for_rows;
};

#define for_each_row_of(row, epoch, cpu)                                           \
	for (const struct row *row = (epoch)->rows + (epoch)->cpus[cpu].first_row, \
			      *row##_end = row + (epoch)->cpus[cpu].nr_rows;       \
	     row < row##_end; row++)

struct state_time {
	double entries;
	struct span ns;
	struct ibrs_status ibrs;
};

struct guest_time {
	struct span ns;	  /* in guest mode */
	struct span ibrs; /* the part of that with the guest's IBRS set */
	bool unsampled;	  /* a guest ran here that only the ticks tell of */
	struct vcpu vcpu;
	bool vcpu_gone; /* another ran there in the last interval, or none */
};

/* One CPU's sums over all epochs. */
struct cpu_time {
	double measured_ns; /* for which it was online and watched */
	bool untraced;	    /* in some of that time */
	struct span busy, kernel;
	struct span held; /* idle, or offline, with the IBRS bit set */
	struct state_time states[NR_STATES];
	struct guest_time guest;
	double idle_ticks_ns, steal_ns; /* by /proc/stat, which tells of unwatched CPUs too */
	double run_delay_ns; /* threads' waits for it, as far as the kernel has counted */

	/* These are unions of its rows, and so have closer bounds than the rows' sums. */
	struct span exposed, shared;
	struct span beside_busy; /* shared, less the time for which siblings polled */
	struct span held_beside[NR_ACTIVITIES]; /* beside siblings that held IBRS in that way */

	struct thread thread; /* the busiest, by a vote in which it leads by @thread_lead_ns */
	double thread_lead_ns;
	struct thread victim; /* the most exposed, by a like vote */
	double victim_lead_ns;
	bool thread_gone;     /* another was the busiest in the last interval, or none */
	struct reading drift; /* the gravest reading that showed any */

	/* As they were at the end. */
	struct ibrs_status offline_ibrs;
	struct reading hardware;
	bool has_cache;
	uint64_t cache;
};

struct account {
	double ns;	    /* 0 for a saved tree, which shows no activity */
	uint64_t wall_ns;   /* its end, since 1970 */
	double pressure_ns; /* for which some thread waited, where no CPU has a run delay */
	struct source_status sources[NR_SOURCES];
	enum answer has_legacy_ibrs;

	struct epoch **epochs; /* the last is the present one, and may have lasted no time yet */
	size_t nr_epochs;
	struct cpu_time *cpus;
	int nr_cpus;
	struct workload_time *workload; /* or NULL */
	struct sleeps *sleeps;		/* or NULL */
};

static inline const struct epoch *account_now(const struct account *account)
{
	return account->epochs[account->nr_epochs - 1];
}

static inline double account_seconds(const struct account *account)
{
	return account->ns / NSEC_PER_SEC;
}

static inline struct span account_shares(const struct account *account, struct span ns)
{
	return account->ns ? (struct span){ ns.min / account->ns, ns.max / account->ns } : ns;
}

void epoch_free(struct epoch *epoch);
void account_free(struct account *account);

/* How long @cpu ran beside siblings that held IBRS in one activity. */
static inline struct span account_held_beside(const struct account *account, int cpu,
					      enum activity activity)
{
	const struct cpu_time *time = &account->cpus[cpu];
	struct span held = time->held_beside[activity];

	return (struct span){ held.min, greater(lesser(held.max, time->busy.max), held.min) };
}

/* Whether an offline sibling of @cpu holds legacy IBRS now. Any @siblings gains those that may. */
enum answer account_offline_ibrs_siblings(const struct account *account, int cpu,
					  struct cpuset *siblings);

/* The mask of a CPU's states in which the bit was so, whether or not it slows a sibling. */
unsigned int account_states_where(const struct account *account, int cpu, enum answer ibrs_on);

/* The weakest evidence behind the states that a CPU spent its idle time in. */
enum evidence account_evidence(const struct account *account, int cpu);

/* Shares of the account, or NAN where the bounds are too far apart to stand for one figure. */
double account_share(const struct account *account, int cpu, struct span ns);
double account_idle_share(const struct account *account, int cpu, struct span ns);
double account_overlap_share(const struct account *account, int cpu, struct span ns);

double account_entries(const struct account *account, int cpu);

/* Whether a reading has IBRS set (YES) or clear (NO) against the kernel's will. */
enum answer reading_ibrs_drift(const struct reading *reading);

/* Whether the bit slows a sibling on this processor, when the kernel or a guest sets it. */
enum answer kernel_ibrs_slows(const struct machine *machine);
bool guest_ibrs_slows(const struct account *account);

#endif
