/* SPDX-License-Identifier: GPL-2.0-only */
/* The threads that the user asked about, as plain data. Selectors unite. */
#ifndef MODEL_SELECTORS_H
#define MODEL_SELECTORS_H

#include "lib/base.h"

/* The kernel keeps the first 15 bytes of a name. */
#define COMM_SIZE 16

/* Ids are those of our own pid namespace, and strings are as they were typed. */
struct workload_selectors {
	int *pids; /* processes, with their threads and descendants; a TID means its process */
	int *tids; /* these threads alone */
	const char **comms;   /* processes or threads of these names */
	const char **cgroups; /* these cgroups, and those under them */
	size_t nr_pids, nr_tids, nr_comms, nr_cgroups;

	/* --threads: the command that we start, or else all that runs. */
	bool threads;
};

static inline bool workload_is_selected(const struct workload_selectors *selectors)
{
	return selectors->nr_pids || selectors->nr_tids || selectors->nr_comms ||
	       selectors->nr_cgroups || selectors->threads;
}

/* Writes them as the options that they were. */
void selectors_name(const struct workload_selectors *selectors, char *name, size_t size);

#endif
