/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How long CPUs slept, and what woke them. Samples and accounts hold rows that add, and a report
 * holds each CPU's histogram. A sleep counts, with its whole length, in the interval where it ends.
 */
#ifndef MODEL_SLEEPS_H
#define MODEL_SLEEPS_H

#include "model/machine.h"
#include "model/workload.h"

enum waker_kind {
	WAKER_UNKNOWN, /* no interrupt came and no thread ran, as when polling times out */
	WAKER_OTHER,   /* those too rare or too many to name */
	WAKER_TIMER,
	WAKER_IRQ,
	WAKER_THREAD, /* another CPU handed this one a thread to run */
	NR_WAKER_KINDS
};

/* The names that programs know them by, up to a NULL. */
extern const char *const waker_kinds[NR_WAKER_KINDS + 1];

struct waker {
	enum waker_kind kind;
	char name[64];	      /* of the interrupt, or of the timer's function if that is known */
	int irq;	      /* a device's interrupt number, or NO_IRQ */
	struct thread thread; /* the first to run afterwards; its name is empty if none did */
};

struct sleep_sum {
	uint64_t count, ns;
};

static inline void sleep_sum_add(struct sleep_sum *sum, struct sleep_sum more)
{
	sum->count += more.count;
	sum->ns += more.ns;
}

/* All but @sum is its key. */
struct sleep_row {
	int cpu;
	int state;
	long from_us; /* where its bin begins */
	struct waker waker;
	struct sleep_sum sum;
};

/* Unlike a sample's other counters, these start from 0 at each sample. */
struct sleeps {
	enum untraced untraced;
	char refusal[REFUSAL_SIZE]; /* what the kernel lacked */
	uint64_t lost;		    /* sleeps that the tracer had no room for */
	struct sleep_row *rows;
	int nr_rows;
};

#define MAX_SLEEP_ROWS 32768 /* in a sample */
#define MAX_SLEEP_BINS 32

/*
 * Gives the lengths at which the bins begin, rising from 0, and returns how many there are. Each
 * state's target residency is among them, so no bin lies on both sides of one.
 */
int sleep_edges(const struct machine *machine, long edges_us[MAX_SLEEP_BINS]);

int waker_compare(const struct waker *a, const struct waker *b);

/* Leaves each row once, by CPU and then by waker. A CPU's rarest wakers become WAKER_OTHER. */
void sleeps_tidy(struct sleeps *sleeps);

/* All three take NULL, which is sleeps that were not asked for. */
struct sleeps *sleeps_copy(const struct sleeps *sleeps);
void sleeps_add(struct sleeps **sum, const struct sleeps *later);
void sleeps_free(struct sleeps *sleeps);

struct sleep_bin {
	long from_us, to_us; /* the last has no end, and 0 for that */
	struct sleep_sum sum;
};

struct waker_count {
	struct waker waker;
	uint64_t count;
	uint64_t too_short; /* of those */
};

#define MAX_WAKERS_REPORTED 8

struct cpu_sleeps {
	int cpu;

	/*
	 * The state that they are held against: the first that clears legacy IBRS, an allowed one
	 * if there is any. Where legacy IBRS is not in use it is the deepest. With no such state
	 * @target is -1, and no sleep is too short.
	 */
	int target;
	long target_us; /* its target residency */
	bool target_clears;

	struct sleep_sum all;
	struct sleep_sum too_short; /* for the target */
	struct sleep_sum shallow;   /* long enough for it, but spent in a shallower state */

	struct sleep_bin bins[MAX_SLEEP_BINS]; /* all of them, empty ones too */
	int nr_bins;

	/* Those that ended the most short sleeps come first, and WAKER_OTHER last. */
	struct waker_count wakers[MAX_WAKERS_REPORTED];
	int nr_wakers;
};

struct sleep_report {
	enum untraced untraced; /* if so, there are no CPUs */
	uint64_t lost;

	/*
	 * The report's shown CPUs that were measured. The first @nr_siblings are siblings of its
	 * victims, those that exposed one for longest first, and then those with most short sleeps.
	 */
	struct cpu_sleeps *cpus;
	int nr_cpus, nr_siblings;
};

/* NULL if @report is, or if it does not tell of @cpu. */
const struct cpu_sleeps *sleeps_of_cpu(const struct sleep_report *report, int cpu);
void sleep_report_free(struct sleep_report *report);

#endif
