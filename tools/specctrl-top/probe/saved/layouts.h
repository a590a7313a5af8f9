/* SPDX-License-Identifier: GPL-2.0-only */
/* The kinds of saved report: how to know each, and where it keeps the output of commands. */
#ifndef PROBE_SAVED_LAYOUTS_H
#define PROBE_SAVED_LAYOUTS_H

#include "lib/base.h"

enum saved_output {
	SAVED_LSCPU,
	SAVED_LSCPU_TABLE, /* lscpu --extended */
	SAVED_UNAME,
	SAVED_TUNED_ADM,
	SAVED_TURBOSTAT,
	SAVED_OD, /* of /dev/cpu_dma_latency */
	SAVED_LSOF,
	SAVED_PS,    /* with the pid first and the cgroup last */
	SAVED_CHECK, /* specctrl-top check --json */
	NR_SAVED_OUTPUTS
};

/* Where several folders look like a report, the one that tells most is taken. */
enum rank {
	RANK_NONE,
	RANK_UNREAD,
	RANK_ARCHIVE,
	RANK_LOOSE_FILES,
	RANK_PACKED_REPORT,
	RANK_REPORT,
};

struct layout {
	const char *marker; /* a path that it has at its top */
	enum rank rank;
	const char *outputs[NR_SAVED_OUTPUTS]; /* the last part of each may have a '*' */
	const char *refusal;		       /* of one that we do not read */
};

/* It ends with a row of zeros. */
extern const struct layout layouts[];

bool is_archive_name(const char *path);

/* Whether the probes may read @path, whichever of its folders turns out to be the report's top. */
bool is_wanted(const char *path);

#endif
