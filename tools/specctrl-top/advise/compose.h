/* SPDX-License-Identifier: GPL-2.0-only */
/* For those who add to a report. Every string and finding made here belongs to the report. */
#ifndef ADVISE_COMPOSE_H
#define ADVISE_COMPOSE_H

#include "advise/report.h"

__printf(2, 3) const char *say(struct report *report, const char *format, ...);

/* Either text may be NULL or empty; so is the result, if both are. */
const char *say_joined(struct report *report, const char *a, const char *separator, const char *b);

/* "2-3,8" */
const char *say_list(struct report *report, const struct cpuset *cpus);

/* "CPU 2" or "CPUs 2-3,8"; a list too long to read is counted instead. */
const char *say_cpus(struct report *report, const struct cpuset *cpus);

/* "CPU 2, running l2fwd (pid 812)", naming the thread of @example, one of @cpus. */
const char *say_running(struct report *report, const struct cpuset *cpus, int example);

/* "99%" or "12-40%" */
const char *say_share(struct report *report, struct span share);

/* "C1, C1E" */
const char *say_states(struct report *report, unsigned int states);

/* A shell command that runs @command, which names the CPU as %d would, for each of @cpus. */
const char *say_for_each(struct report *report, const struct cpuset *cpus, const char *command);

struct finding *add_finding(struct report *report, const char *id, enum verdict verdict);
void add_fix(struct finding *finding, struct fix fix);
void add_remark(struct remarks *remarks, const char *id, const char *text);

/* Whether a share is surely at the threshold or over it; UNKNOWN if its bounds straddle that. */
enum answer over_threshold(const struct report *report, struct span share);

#endif
