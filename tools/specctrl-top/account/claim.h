/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a CPU holds IBRS while idle or offline, and the evidence for saying so. */
#ifndef ACCOUNT_CLAIM_H
#define ACCOUNT_CLAIM_H

#include "model/sample.h"

/* From the weakest up. */
enum evidence {
	EVIDENCE_ASSUMED,
	EVIDENCE_INFERRED,
	EVIDENCE_OBSERVED,
	EVIDENCE_HARDWARE,
};

struct claim {
	enum answer on;
	enum evidence evidence;
};

/* What one sample shows. All CPUs run the same idle code, save those that ibrs_off.ko covers. */
struct witness {
	const struct sample *sample;
	bool smt_active;
	unsigned int seen_clear[2], seen_set[2]; /* by whether it covers them */
};

void witness_init(struct witness *witness, const struct sample *sample);

struct claim claim_idle(const struct witness *witness, int cpu, int state);
struct claim claim_offline(const struct sample *sample, int cpu);

/* What can be said of a time in which each claim held for a part. */
struct claim claim_both(struct claim a, struct claim b);

const char *evidence_name(enum evidence evidence);

#endif
