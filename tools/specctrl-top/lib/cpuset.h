/* SPDX-License-Identifier: GPL-2.0-only */
/* Holds sets of CPUs as values, and reads the kernel's two ways of writing them. */
#ifndef LIB_CPUSET_H
#define LIB_CPUSET_H

#include "lib/base.h"

/* This is four times what Linux can be built for. A higher number is damaged input. */
#define CPU_LIMIT 32768

struct cpuset {
	uint64_t words[CPU_LIMIT / 64];
};

#define for_each_cpu(cpu, set) \
	for (int cpu = cpuset_next(set, -1); cpu >= 0; cpu = cpuset_next(set, cpu))

static inline bool cpuset_has(const struct cpuset *set, int cpu)
{
	return set->words[(unsigned int)cpu / 64] >> ((unsigned int)cpu % 64) & 1;
}

static inline void cpuset_add(struct cpuset *set, int cpu)
{
	set->words[cpu / 64] |= 1ULL << (cpu % 64);
}

/* These return -1 where there is no such CPU. */
int cpuset_find(const struct cpuset *set, int from);
int cpuset_last(const struct cpuset *set);

static inline int cpuset_next(const struct cpuset *set, int after)
{
	int cpu = after + 1;

	return cpu < CPU_LIMIT && cpuset_has(set, cpu) ? cpu : cpuset_find(set, cpu);
}

static inline int cpuset_first(const struct cpuset *set)
{
	return cpuset_next(set, -1);
}

static inline bool cpuset_empty(const struct cpuset *set)
{
	return cpuset_first(set) < 0;
}

/* Returns the last CPU of the unbroken run that starts at @first. */
int cpuset_run_end(const struct cpuset *set, int first);

int cpuset_count(const struct cpuset *set);
bool cpuset_equal(const struct cpuset *a, const struct cpuset *b);
bool cpuset_meets(const struct cpuset *a, const struct cpuset *b);
bool cpuset_covers(const struct cpuset *set, const struct cpuset *part);
void cpuset_or(struct cpuset *set, const struct cpuset *other);
void cpuset_and(struct cpuset *set, const struct cpuset *other);
void cpuset_remove(struct cpuset *set, const struct cpuset *other);

/*
 * These read "0-3,8" and "00000000,0000010f", exactly as the kernel prints them. They return 0,
 * -EINVAL, or -ERANGE for a CPU beyond CPU_LIMIT. The set is empty after an error.
 */
int cpuset_parse_list(struct cpuset *set, const char *text);
int cpuset_parse_mask(struct cpuset *set, const char *text);

/* Returns the set as a list, for the caller to free. */
char *cpuset_format(const struct cpuset *set);

#endif
