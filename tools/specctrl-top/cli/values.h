/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the values of options as people type them. Each function returns NULL, or what it
 * expected instead. The kernel's own files are read strictly, and not by these.
 */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "lib/cpuset.h"

/* Takes "2, 3", "0-7:2/4", "0-7:2" and "0x0c". For "all", the set has all CPU_LIMIT CPUs. */
const char *value_cpus(const char *text, struct cpuset *cpus);

/* Takes "0.5", "500ms" and "1m". */
const char *value_interval(const char *text, uint64_t *ns);

/* Takes "10ms", "500 us" and "0.1s". A bare number is refused, as its unit would be a guess. */
const char *value_stall(const char *text, double *ns);

/* Takes "5" and "5%", and gives 0.05. */
const char *value_percent(const char *text, double *share);

/* Takes "500M", "1.5 GiB" and "64kB". Every unit is a power of 1,024. */
const char *value_size(const char *text, uint64_t *bytes);

const char *value_count(const char *text, long *count);

/* Adds the process or thread ids of "1,2" or "1 2" to an array, unless they are there. */
const char *value_ids(const char *text, int **ids, size_t *count);

#endif
