/* SPDX-License-Identifier: GPL-2.0-only */
/* A sample names only CPUs that are present, but a tracer may still tell of one that is gone. */
#ifndef PROBE_LIVE_EJECTED_H
#define PROBE_LIVE_EJECTED_H

#include "model/sample.h"

/* Call this once the tracers have been read. */
void forget_ejected_cpus(struct sample *sample);

#endif
