/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether IBRS is on or off, with the evidence for that. */
#ifndef MODEL_EVIDENCE_H
#define MODEL_EVIDENCE_H

#include "lib/base.h"

/* From the weakest up. */
enum evidence {
	EVIDENCE_ASSUMED,
	EVIDENCE_INFERRED,
	EVIDENCE_OBSERVED,
	EVIDENCE_HARDWARE,
};

struct ibrs_status {
	enum answer on;
	enum evidence evidence;
};

#define IBRS_STATUS_UNKNOWN ((struct ibrs_status){ UNKNOWN, EVIDENCE_ASSUMED })

/* What can be said of a time in which each status held for a part. */
static inline struct ibrs_status ibrs_status_merge(struct ibrs_status a, struct ibrs_status b)
{
	return a.on == b.on ? (struct ibrs_status){ a.on, MIN(a.evidence, b.evidence) } :
			      IBRS_STATUS_UNKNOWN;
}

/* Whether the bit was @on, and is of the @kind that slows a sibling. */
static inline enum answer ibrs_slows(enum answer on, enum answer kind)
{
	return on == NO || kind == YES ? on : kind;
}

#endif
