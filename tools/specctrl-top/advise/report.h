/* SPDX-License-Identifier: GPL-2.0-only */
/* An interval, judged: the verdict, the findings behind it, and what else is worth knowing. */
#ifndef ADVISE_REPORT_H
#define ADVISE_REPORT_H

#include "account/account.h"

/* A later one outranks an earlier. */
enum verdict {
	VERDICT_CLEAR,
	VERDICT_UNKNOWN,
	VERDICT_AT_RISK,
	VERDICT_AFFECTED,
};

/* A cause of a finding, or a note on a report. */
struct remark {
	const char *id;
	const char *text;
};

struct remarks {
	struct remark *items;
	size_t count;
};

/* A fix has a command, boot arguments to change, both, or neither; the rest are NULL. */
struct fix {
	const char *id;
	bool needs_reboot;
	const char *text;
	const char *command;
	const char *boot_add;
	const char *boot_remove;
	const char *price;
	const char *undo;
};

struct finding {
	const char *id;
	enum verdict verdict; /* what it alone would make the verdict */
	struct cpuset cpus, holders;
	struct span share; /* for the worst victim; NAN where there is none to give */
	double age;	   /* of the reading behind it, in seconds; NAN if there is none */
	enum evidence evidence;
	const char *text, *victim_text, *holder_text;
	struct remarks causes;
	struct fix *fixes; /* the cheapest first */
	size_t nr_fixes;
};

struct scope {
	bool all_cpus;
	struct cpuset cpus; /* the possible victims */
	double threshold;
};

struct report {
	struct account account;
	double threshold;
	struct cpuset victims; /* the online CPUs in scope */
	struct cpuset shown;   /* the CPUs in scope, and their siblings */

	enum verdict verdict;
	const char *summary;
	struct finding **findings; /* the worst first */
	size_t nr_findings;
	struct remarks notes;

	char **strings; /* all the text that was made for it */
	size_t nr_strings;
};

/* Takes over @interval. */
struct report *report_new(struct account *interval, const struct scope *scope);
void report_free(struct report *report);

const char *verdict_name(enum verdict verdict);

#endif
