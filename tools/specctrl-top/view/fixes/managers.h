/* SPDX-License-Identifier: GPL-2.0-only */
/* How each manager of cgroups is told to change one. A manager is a row in one table. */
#ifndef VIEW_FIXES_MANAGERS_H
#define VIEW_FIXES_MANAGERS_H

#include "view/fixes/step_text.h"

#define LIBVIRT_KEEPS_IT "for good, in the domain's definition; or as long as a transient domain"

/* Returns the command that has virsh change a running domain, and its definition if it has one. */
const char *say_virsh(const char *arguments);

/* One setting of a cgroup, and the value that it is to have. */
struct cgroup_setting {
	enum setting setting;
	const char *cgroup;
	struct tenant_cgroup owner;
	const struct tenant *tenant; /* with the names that the node's files gave */

	const char *cpus;	   /* for a cpuset */
	bool is_unified;	   /* that is one of cgroup v2 */
	const struct quota *quota; /* for the others, with @value */
	long value;
	bool is_default; /* nobody had set it, and this is to make it so again */
};

/* Whether the manager of a tenant has settings for @cgroup, which is the tenant's or below it. */
bool is_managed(const struct tenant_cgroup *owner, const char *cgroup);

/*
 * Returns a step with the command and how long it lasts; or with only what to do by hand; or an
 * empty one, if the cgroup's files are to be written directly.
 */
struct step_text managed_step(const struct cgroup_setting *setting);

#endif
