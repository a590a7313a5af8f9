/* SPDX-License-Identifier: GPL-2.0-only */
/* The threads that the user asked about, as plain data. Selectors unite. */
#ifndef MODEL_SELECTORS_H
#define MODEL_SELECTORS_H

#include "model/tenant.h"

/* The kernel keeps the first 15 bytes of a name. */
#define COMM_SIZE 16

/* One of --pod, --container, --vm and --unit, or with TENANT_NONE, --cgroup. */
struct cgroup_selector {
	enum tenant_kind kind;
	const char *typed;
};

/* Ids are those of the /proc that is read, and strings are as they were typed. */
struct workload_selectors {
	int *pids; /* processes, with their threads and descendants; a TID means its process */
	int *tids; /* these threads alone */
	const char **comms; /* processes or threads of these names */
	struct cgroup_selector *cgroups;
	size_t nr_pids, nr_tids, nr_comms, nr_cgroups;

	/* --threads: the command that we start, or else all that runs. */
	bool threads;

	bool may_come_later; /* a run is long enough to wait for a cgroup that is not there */
};

static inline bool workload_is_selected(const struct workload_selectors *selectors)
{
	return selectors->nr_pids || selectors->nr_tids || selectors->nr_comms ||
	       selectors->nr_cgroups || selectors->threads;
}

/* Writes them as the options that they were. */
void selectors_name(const struct workload_selectors *selectors, char *name, size_t size);

/* Whether a thread's or a process's name is the one that was @typed after --comm. */
bool comm_matches(const char *typed, const char *comm);

/* The option's name, such as "pod". */
const char *selector_option(const struct cgroup_selector *selector);

/*
 * Whether it selects the threads of the cgroup at @path, whose tenant is @owner. If it does, it
 * selects those of every cgroup below.
 */
bool selector_matches(const struct cgroup_selector *selector, const char *path,
		      const struct tenant_cgroup *owner);

/* Whether any of them does. */
bool selectors_match_cgroup(const struct workload_selectors *selectors, const char *path,
			    const struct tenant_cgroup *owner);

#endif
