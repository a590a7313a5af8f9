/* SPDX-License-Identifier: GPL-2.0-only */
/* The reader of sleeps.bpf.c. */
#ifndef PROBE_LIVE_SLEEP_TRACER_H
#define PROBE_LIVE_SLEEP_TRACER_H

#include "model/sample.h"
#include "probe/root.h"

struct sleep_tracer;

/* If the tracer cannot be loaded, each sample says why. Stopping takes NULL. */
struct sleep_tracer *sleep_tracer_start(struct root *root);
void sleep_tracer_stop(struct sleep_tracer *tracer);

/* Gives @sample the sleeps that ended since the last one, and watches its CPUs from now on. */
void sleep_tracer_sample(struct sleep_tracer *tracer, struct sample *sample);

#endif
