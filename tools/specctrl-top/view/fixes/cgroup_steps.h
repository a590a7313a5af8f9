/* SPDX-License-Identifier: GPL-2.0-only */
/* The steps that change a cgroup: by its manager's own command where it has one, as that lasts. */
#ifndef VIEW_FIXES_CGROUP_STEPS_H
#define VIEW_FIXES_CGROUP_STEPS_H

#include "view/fixes/step_text.h"

struct step_text cpuset_step_text(const struct report *report, const struct fix *fix,
				  const struct step *step);

/* For a quota, a burst or a weight. */
struct step_text quota_step_text(const struct report *report, const struct fix *fix,
				 const struct step *step);

/* "backup.service", "container web" or "/a/b": whose settings those of @cgroup are. */
const char *say_cgroup_owner(const struct report *report, const char *cgroup);

/* The name of the file that has @setting. */
const char *quota_file(const struct quota *quota, enum setting setting);

#endif
