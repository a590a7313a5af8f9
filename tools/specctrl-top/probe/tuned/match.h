/* SPDX-License-Identifier: GPL-2.0-only */
/* The regular expressions with which a profile asks about the machine. */
#ifndef PROBE_TUNED_MATCH_H
#define PROBE_TUNED_MATCH_H

#include "model/machine.h"
#include "probe/root.h"

/* Stands, in any value, for a part that could not be worked out. */
#define UNKNOWN_PART "\1"

static inline bool has_unknown_part(const char *text)
{
	return strchr(text, *UNKNOWN_PART);
}

enum subject {
	SUBJECT_CPUINFO,
	SUBJECT_LSCPU,
	SUBJECT_UNAME,
};

/* Python's re.search(), for the patterns that mean the same to POSIX. Others are UNKNOWN. */
enum answer match_text(const char *pattern, const char *text);
enum answer match_machine(const char *pattern, enum subject subject, const struct machine *machine,
			  struct root *root);

#endif
