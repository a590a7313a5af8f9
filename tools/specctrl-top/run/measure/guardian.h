/* SPDX-License-Identifier: GPL-2.0-only */
/* A process that puts back what measure has changed, however measure ends. */
#ifndef RUN_MEASURE_GUARDIAN_H
#define RUN_MEASURE_GUARDIAN_H

/*
 * Starts a process called @name, which calls @undo when this one ends. Short of SIGKILL, that is
 * done before we exit. It has a copy of our memory and our locks as they are now.
 */
void guardian_start(const char *name, void (*undo)(void));

#endif
