/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds profiles, follows their includes and merges them into one, in the way that tuned does. */
#ifndef PROBE_TUNED_PROFILE_H
#define PROBE_TUNED_PROFILE_H

#include "probe/tuned/expand.h"

/* Set in a section whose force_latency the post-loaded profile decides. No file can hold it. */
#define POST_LOADED_KEY "="

struct profile {
	struct expander expander;
	struct json_object *sections; /* but for [main] and [variables] */
};

/*
 * @active and @post_loaded are lists of names, and @folders is tuned-main.conf's profile_dirs or
 * NULL. A profile that cannot be read makes [cpu]'s force_latency and the variables unknown, until
 * a later profile sets them.
 */
void profile_load(struct profile *profile, const struct machine *machine, struct root *root,
		  const char *folders, const char *active, const char *post_loaded);
void profile_free(struct profile *profile);

/* Whether a switch of a section, such as "enabled", is on. */
bool section_switch(struct json_object *section, const char *key, bool otherwise);

#endif
