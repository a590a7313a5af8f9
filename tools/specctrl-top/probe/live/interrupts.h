/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of interrupts, which tracers know by their numbers. */
#ifndef PROBE_LIVE_INTERRUPTS_H
#define PROBE_LIVE_INTERRUPTS_H

#include "probe/root.h"

#define NR_VECTORS 256

/*
 * Returns the name of a system vector, or NULL. Its tracepoints, if they are built in, are
 * NAME_entry and NAME_exit.
 */
const char *vector_name(int vector);

/* A device's, by its handlers. */
void irq_name(struct root *root, int irq, char *name, size_t size);

#endif
