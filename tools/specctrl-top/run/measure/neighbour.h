/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The command of --neighbour. A keeper process runs it and adopts its orphans, so that all that it
 * starts can be found, whatever process group or session that moves to.
 */
#ifndef RUN_MEASURE_NEIGHBOUR_H
#define RUN_MEASURE_NEIGHBOUR_H

#include "run/child.h"

/* Forks the keeper, which kills all of the command when we end, however we do. */
void neighbour_prepare(struct child *keeper, const char *command, int cpu);

/* Starts the command, or lets it go on. If it fails, the keeper ends with its status. */
void neighbour_run(const struct child *keeper);
void neighbour_stop(const struct child *keeper);

/* Returns once the keeper and all of the command have ended. */
void neighbour_end(const struct child *keeper);

#endif
