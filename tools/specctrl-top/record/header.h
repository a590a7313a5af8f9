/* SPDX-License-Identifier: GPL-2.0-only */
/* The first line of a recording. */
#ifndef RECORD_HEADER_H
#define RECORD_HEADER_H

#include "lib/cpuset.h"

/* A format is added only when an older reader would be misled. A new field needs none. */
#define PLAIN_FORMAT   1
#define COMPACT_FORMAT 3

/* This says what a run was asked to do, so that a replay can do the same. */
struct recording_header {
	char version[32]; /* This is the writer's own. */
	uint64_t interval_ns;
	struct cpuset cpus; /* These are from -c. Empty means all. */
	double threshold;
	uint64_t stall_ns; /* 0 for the default */
	bool command;	   /* It spans the life of a command, and gave one report. */
	bool flight;	   /* It is a part of a flight recording, */
	bool continues;	   /* which had older parts when this one began. */
	bool compact;	   /* The format tells this. */
};

#endif
