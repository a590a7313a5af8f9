/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Phrases. Every string made here lasts until say_forget(), which each view calls when it is done.
 */
#ifndef VIEW_WORDS_SAY_H
#define VIEW_WORDS_SAY_H

#include "model/report.h"

/* This is the least share that is not written as 0%. */
#define LEAST_SHARE 0.005

__printf(1, 2) const char *say(const char *format, ...);
void say_forget(void);

/* Either text may be NULL or empty; the result is NULL if both are. */
const char *say_joined(const char *a, const char *separator, const char *b);

/* @text as one word of a shell command, in quotes if it needs them. */
const char *say_quoted(const char *text);

/* "2-3,8" */
const char *say_list(const struct cpuset *cpus);

/* "CPU 2" or "CPUs 2-3,8"; a list too long to read is counted instead. */
const char *say_cpus(const struct cpuset *cpus);

/* "CPU 2, running l2fwd (pid 812)", naming the thread of @example, one of @cpus. */
const char *say_running(const struct report *report, const struct cpuset *cpus, int example);

/* The same for a finding's victims, where a workload's thread is named and no other. */
const char *say_victims(const struct report *report, const struct finding *finding);

/* "CPU 2" or "The workload on CPU 2", to begin a sentence about whoever's time counts. */
const char *say_who(const struct report *report, const char *cpus);

/* "vCPU 1 of pid 4711, which had IBRS set at 98% of exits" */
const char *say_vcpu(const struct vcpu *vcpu);

/* "99%", "12-40%" or "under 1%" */
const char *say_percentage(struct span share);

/* The same, of the report's time. */
const char *say_share(const struct report *report, struct span ns);

/* "C1, C1E" */
const char *say_states(const struct machine *machine, unsigned int states);

/* The boot parameters in a mask, as they were typed; or NULL. */
const char *say_params(const struct machine *machine, unsigned int params);

/* These are for programs too, and never change. */
const char *verdict_name(enum verdict verdict);
const char *evidence_name(enum evidence evidence);

/* "worker-2 (pid 812, thread 815)" */
const char *say_thread(const struct thread *thread);

#endif
