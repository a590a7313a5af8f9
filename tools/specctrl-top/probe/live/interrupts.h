/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of interrupts, which tracers know by their numbers. */
#ifndef PROBE_LIVE_INTERRUPTS_H
#define PROBE_LIVE_INTERRUPTS_H

#include "probe/root.h"

#define NR_VECTORS 256

/*
 * One of the kernel's own, or NULL. If it was built in, it has tracepoints NAME_entry and
 * NAME_exit.
 */
const char *vector_name(int vector);

/* A device's, by its handlers. */
void irq_name(struct root *root, int irq, char *name, size_t size);

#endif
