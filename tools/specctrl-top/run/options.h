/* SPDX-License-Identifier: GPL-2.0-only */
/* Holds what the user asked for, as plain data. */
#ifndef RUN_OPTIONS_H
#define RUN_OPTIONS_H

#include "model/measurement.h"
#include "model/selectors.h"
#include "view/table/layout.h"

struct command;

#define SHORTEST_INTERVAL 0.01 /* seconds */
#define LONGEST_INTERVAL  86400

enum format {
	FORMAT_ANY, /* This is the screen on a terminal, and else the table. */
	FORMAT_TABLE,
	FORMAT_CSV,
	FORMAT_JSON,
	FORMAT_HTML,
};

/* What to print in place of running a command. */
enum listing {
	LISTING_NONE,
	LISTING_HELP,
	LISTING_VERSION,
	LISTING_COLUMNS,
};

/* A time that --from or --to gave. */
struct time_option {
	enum {
		TIME_NOT_GIVEN,
		TIME_SINCE_START,
		TIME_BEFORE_END,
		TIME_SINCE_1970,
		TIME_ON_CALENDAR, /* @ns is since midnight. */
	} kind;
	double ns;
	bool has_fraction; /* of a second */
	const char *typed;

	/* Each of these is 0 if it was not given. Monday is 1. */
	int year, month, day, weekday;
	bool has_zone;
	long zone; /* seconds east of UTC */
};

struct options {
	enum listing listing;
	const struct command *command;
	char **operands;
	int nr_operands;
	char **program; /* This is what follows "--", or NULL. */

	uint64_t interval_ns;
	long count; /* 0 means no end. */
	struct scope scope;
	bool threshold_given;
	bool fail_on_noisy;
	struct workload_selectors selectors;
	bool list_tenants;
	bool hardware;
	bool sleeps;
	struct cpuset housekeeping;
	const char *root;
	struct time_option from, to;

	enum vary vary;
	const char *metric;
	char *neighbour, *counter; /* These are commands for a shell. */

	enum format format;
	struct layout layout;
	const char *output;
	bool force;
	bool compact;

	const char *prometheus;
	bool per_cpu, per_tenant;
	const char *flight;
	uint64_t flight_bytes; /* 0 if not given */
	bool no_threads;
};

#endif
