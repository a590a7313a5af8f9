// SPDX-License-Identifier: GPL-2.0-only
#include "model/selectors.h"

#include <fnmatch.h>
#include <stdio.h>

#include "lib/text.h"

/* Both are made printable. /proc gives a kernel thread's name in full. */
bool comm_matches(const char *typed, const char *comm)
{
	char name[COMM_SIZE];

	text_set(name, typed);
	return !strncmp(comm, name, COMM_SIZE - 1);
}

/* Unit names have backslashes, and other names may have brackets. */
static bool glob_matches(const char *glob, const char *name)
{
	return *name && (text_is(glob, name) || !fnmatch(glob, name, FNM_NOESCAPE));
}

static bool matches_cgroup(const char *typed, const char *path, const struct tenant_cgroup *owner)
{
	return *path && cgroup_is_under_typed(path, typed);
}

/* kubectl prints pod/NAME. */
static bool matches_pod(const char *typed, const char *path, const struct tenant_cgroup *owner)
{
	const char *name = owner->tenant.name, *slash = strchr(name, '/');

	if (owner->tenant.kind != TENANT_POD)
		return false;
	if (text_is(typed, owner->id) || (strchr(typed, '/') && glob_matches(typed, name)))
		return true;
	return glob_matches(text_after(typed, "pod/") ?: typed, slash ? slash + 1 : name);
}

/* docker inspect prints /NAME, and kubectl RUNTIME://ID. */
static bool matches_container(const char *typed, const char *path,
			      const struct tenant_cgroup *owner)
{
	const struct tenant *tenant = &owner->tenant;
	bool in_pod = tenant->kind == TENANT_POD;
	const char *id = in_pod ? owner->container_id : owner->id;

	if (!in_pod && tenant->kind != TENANT_CONTAINER)
		return false;
	typed = strstr(typed, "://") ? strstr(typed, "://") + 3 : typed + (*typed == '/');
	if (*id && text_is(typed, id))
		return true;
	if (strlen(id) == CONTAINER_ID_SIZE - 1 && strlen(typed) >= SHORTEST_ID &&
	    text_after(id, typed))
		return true;
	return glob_matches(typed, in_pod ? tenant->container : tenant->name);
}

static bool matches_vm(const char *typed, const char *path, const struct tenant_cgroup *owner)
{
	return owner->tenant.kind == TENANT_VM &&
	       (text_is(typed, owner->id) || glob_matches(typed, owner->tenant.name));
}

/*
 * Any unit on the way down counts, a slice too, but not those of a systemd within a container. A
 * user's own units do count. As for systemctl, NAME stands for NAME.service.
 */
static bool matches_unit(const char *typed, const char *path, const struct tenant_cgroup *owner)
{
	bool goes_deeper = !*owner->path || tenant_is_shared(&owner->tenant);
	char units[CGROUP_PATH_SIZE], service[CGROUP_PATH_SIZE], *rest = units;

	text_set(units, goes_deeper ? path : owner->path);
	snprintf(service, sizeof(service), "%s.service", typed);
	for (const char *unit; (unit = strsep(&rest, "/"));) {
		const char *type = strrchr(unit, '.') ?: "";

		unit += *unit == '_';
		/* A glob such as 'web*' should not take in a whole slice by accident. */
		if (!text_is(type, ".service") && !text_is(type, ".scope") &&
		    !(text_is(type, ".slice") && strstr(typed, type)))
			continue;
		if (glob_matches(typed, unit) || glob_matches(service, unit))
			return true;
	}
	return false;
}

static const struct {
	const char *option;
	bool (*matches)(const char *typed, const char *path, const struct tenant_cgroup *owner);
} kinds[NR_TENANT_KINDS] = {
	[TENANT_NONE] = { "cgroup", matches_cgroup },
	[TENANT_POD] = { "pod", matches_pod },
	[TENANT_CONTAINER] = { "container", matches_container },
	[TENANT_VM] = { "vm", matches_vm },
	[TENANT_UNIT] = { "unit", matches_unit },
};

const char *selector_option(const struct cgroup_selector *selector)
{
	return kinds[selector->kind].option;
}

bool selector_matches(const struct cgroup_selector *selector, const char *path,
		      const struct tenant_cgroup *owner)
{
	return kinds[selector->kind].matches(selector->typed, path, owner);
}

bool selectors_match_cgroup(const struct workload_selectors *selectors, const char *path,
			    const struct tenant_cgroup *owner)
{
	for (size_t i = 0; i < selectors->nr_cgroups; i++)
		if (selector_matches(&selectors->cgroups[i], path, owner))
			return true;
	return false;
}

void selectors_name(const struct workload_selectors *selectors, char *name, size_t size)
{
	*name = '\0';
	for (size_t i = 0; i < selectors->nr_pids; i++)
		text_append(name, size, " ", "-p %d", selectors->pids[i]);
	for (size_t i = 0; i < selectors->nr_tids; i++)
		text_append(name, size, " ", "--tid %d", selectors->tids[i]);
	for (size_t i = 0; i < selectors->nr_comms; i++)
		text_append(name, size, " ", "--comm %.*s", COMM_SIZE - 1, selectors->comms[i]);
	for (size_t i = 0; i < selectors->nr_cgroups; i++)
		text_append(name, size, " ", "--%s %s", selector_option(&selectors->cgroups[i]),
			    selectors->cgroups[i].typed);
	if (selectors->threads)
		text_append(name, size, " ", "--threads");
	text_make_printable(name);
}
