/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps the samples of a flight recording to an average size. While they are within it they stay
 * whole, and so does a burst. Past it the threads' table loses detail, the least telling first.
 * Totals stay, and whatever is rounded or loses its name widens the bounds.
 */
#ifndef RECORD_THINNING_H
#define RECORD_THINNING_H

#include "model/sample.h"

struct thinning {
	double budget; /* in bytes for each sample */
	double credit; /* what earlier samples have left of theirs */
	int level;
};

/* The budget lets @most_bytes hold a day, if that leaves a sample enough to be of use. */
struct thinning thinning_new(uint64_t most_bytes, uint64_t interval_ns);

/* Returns a thinner copy for the caller to free, or NULL if @sample is to stay whole. */
struct sample *thinning_apply(const struct thinning *thinning, const struct sample *sample);

/* Says what a sample came to take. */
void thinning_note_size(struct thinning *thinning, size_t size);

#endif
