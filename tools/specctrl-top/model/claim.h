/* SPDX-License-Identifier: GPL-2.0-only */
/* A statement that IBRS is on or off, with the evidence for it. */
#ifndef MODEL_CLAIM_H
#define MODEL_CLAIM_H

#include "lib/base.h"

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

#define NO_CLAIM ((struct claim){ UNKNOWN, EVIDENCE_ASSUMED })

/* What can be said of a time in which each claim held for a part. */
static inline struct claim claim_both(struct claim a, struct claim b)
{
	return a.on == b.on ? (struct claim){ a.on, MIN(a.evidence, b.evidence) } : NO_CLAIM;
}

#endif
