/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a fix must know of the rest of the machine: who else has a claim on each CPU, however little
 * it runs, and the settings that hold for everybody.
 */
#ifndef MODEL_SURVEY_H
#define MODEL_SURVEY_H

#include "lib/cpuset.h"
#include "model/actor.h"

#define MAX_RESIDENTS  128
#define MAX_RPS_QUEUES 32
#define ALL_QUEUES     (-1)

/* Threads that are pinned or confined to the same CPUs. */
struct resident {
	struct actor actor; /* one of them */
	int nr_threads;
	bool has_strangers; /* not all are of that one's cgroup */
	struct cpuset affinity;
};

/* A receive queue whose packets are steered to other CPUs. */
struct rps_queue {
	char device[16];
	int number; /* or ALL_QUEUES, where the device's all have these CPUs */
	struct cpuset cpus;
};

enum kubelet_policy {
	KUBELET_UNKNOWN, /* or there is no kubelet */
	KUBELET_NONE,	 /* it leaves cpusets alone */
	KUBELET_STATIC,
};

/* Zero means unknown throughout. */
struct survey {
	bool saw_everyone;	    /* and so a CPU that has no resident here has none */
	struct cpuset roaming;	    /* where a thread may run unless it is told otherwise */
	struct resident *residents; /* the most narrowly confined first */
	int nr_residents;
	struct cpuset unlisted; /* the CPUs of those for whom the list had no room */

	enum kubelet_policy kubelet;
	struct cpuset reserved;	 /* by the kubelet, for the system */
	struct cpuset exclusive; /* given by it to single containers */

	bool has_unified_cpusets; /* they are those of cgroup v2 */
	struct cpuset workqueues; /* where unbound kernel work may run */
	struct rps_queue *rps;
	int nr_rps;
	long rt_runtime_us, rt_period_us; /* the first is -1 for no limit */

	/* What specctrl itself took since the sample before, which will go when it does. */
	int own_cpu;
	long own_permille;
};

void survey_copy(struct survey *to, const struct survey *from);
void survey_free(struct survey *survey);

#define for_each_resident(resident, survey)                         \
	for (const struct resident *resident = (survey)->residents; \
	     resident && resident < (survey)->residents + (survey)->nr_residents; resident++)

/* The share of each CPU that real-time threads may have, or NAN. */
double survey_rt_share(const struct survey *survey);

#endif
