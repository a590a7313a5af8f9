/* SPDX-License-Identifier: GPL-2.0-only */
/* What was set differently in two runs: on the machine, and for the threads that they follow. */
#ifndef VIEW_WORDS_DIFF_SETTINGS_H
#define VIEW_WORDS_DIFF_SETTINGS_H

#include "model/diff.h"

/* The values are NULL where they are not known. They last until say_forget(). */
struct diff_setting {
	const char *id;
	const char *of; /* a thread, an interrupt or a cgroup; NULL for the machine */
	const char *before, *after;
};

struct diff_settings {
	struct diff_setting *list; /* for the caller to free */
	size_t count;
};

struct diff_settings diff_settings(const struct diff *diff);

/* "affinity of gzip" */
const char *say_setting_name(const struct diff_setting *setting);

/* What to say where there are none. */
const char *say_no_setting_changed(const struct diff *diff);

#endif
