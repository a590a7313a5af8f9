/* SPDX-License-Identifier: GPL-2.0-only */
/* When a harm came and went in a run, and whether it is over. */
#ifndef MODEL_COURSE_H
#define MODEL_COURSE_H

#include "model/thread.h"

/* A pause that is no longer than this does not end an episode. */
#define LONGEST_PAUSE_NS (10.0 * NSEC_PER_SEC)

struct moment {
	double ns;	  /* since the recording or the run began */
	uint64_t wall_ns; /* since 1970 */
};

/* A later one is more pressing. */
enum course_state {
	COURSE_NONE,   /* nothing is known to have happened */
	COURSE_OVER,   /* it has stopped, and its cause has gone */
	COURSE_PAUSED, /* it has stopped, but its cause may be there still */
	COURSE_RECURS,
	COURSE_GOES_ON,
};

struct course {
	enum course_state state;
	int nr_episodes;
	struct moment first;	/* when the first began */
	struct moment from, to; /* of the last */
	double longest_gap_ns;	/* between two of them */
	int cpu;		/* whose exposure it is, or -1 */
	struct thread thread;	/* that ran there at the last, where that is known */
};

/* One CPU's exposure. A burst of it becomes an episode once there has been enough. */
struct cpu_course {
	struct course course;
	struct moment burst_from, burst_to;
	double burst_exposed_ns;
};

#endif
