/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile's ${variables} and ${f:functions}. Nothing is ever executed. */
#ifndef PROBE_TUNED_EXPAND_H
#define PROBE_TUNED_EXPAND_H

#include "probe/tuned/ini.h"
#include "probe/tuned/match.h"

struct expander {
	const struct machine *machine;
	struct root *root;
	struct json_object *variables; /* expanded already */
	bool incomplete;	       /* a file that may define others could not be read */
};

/* A longer value is unknown. */
struct expansion {
	char text[4096];
};

/* Returns @out's text, with UNKNOWN_PART for whatever cannot be worked out. */
char *expand(const struct expander *expander, const char *text, struct expansion *out);

#endif
