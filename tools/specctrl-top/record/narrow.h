/* SPDX-License-Identifier: GPL-2.0-only */
/* Narrows the workload of a recording's samples to those of its threads that selectors name. */
#ifndef RECORD_NARROW_H
#define RECORD_NARROW_H

#include "model/sample.h"
#include "model/selectors.h"

/* It starts out zeroed, but for the selectors. */
struct narrowing {
	const struct workload_selectors *selectors;
	void *family; /* This tree has the processes of -p, and the descendants met so far. */
	bool *met;    /* for each selector, whether it has named a thread that was followed */
};

/* @sample may be NULL. */
void narrow(struct narrowing *narrowing, struct sample *sample);
void narrowing_free(struct narrowing *narrowing);

#endif
