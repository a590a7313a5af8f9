/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the files in sysfs through which measure switches. */
#ifndef RUN_MEASURE_SETTING_H
#define RUN_MEASURE_SETTING_H

#include "model/machine.h"

/* Returns false with errno set. */
bool setting_write(const char *path, const char *value);

/*
 * Fails unless we may write @path, and no other measure has locked it. A guardian that is started
 * afterwards keeps the lock, so no second measure takes our setting for the user's.
 */
void setting_lock(const char *path, const char *what);

/* Reads the machine anew. Before the lock was taken, it may have shown another measure's arm. */
void setting_read_locked(struct machine *machine);

#endif
