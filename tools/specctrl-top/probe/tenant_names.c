// SPDX-License-Identifier: GPL-2.0-only
#include "probe/tenant_names.h"

#include <search.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/tenant_files.h"

/* A name may be written a moment after its cgroup is made, and may be changed at any time. */
#define FIRST_RETRY_NS (NSEC_PER_SEC / 10)
#define REREAD_NS      (60 * NSEC_PER_SEC)
#define FORGET_NS      (2 * REREAD_NS)

struct known_cgroup {
	char path[CGROUP_PATH_SIZE]; /* the key, and so the first */
	struct tenant_cgroup named;
	uint64_t due_ns, retry_ns;
};

static int compare_paths(const void *a, const void *b)
{
	return strcmp(a, b);
}

void tenant_names_begin(struct tenant_names *names, uint64_t now_ns)
{
	names->now_ns = now_ns;
	if (now_ns - names->aged_ns < FORGET_NS)
		return;
	tdestroy(names->older, free);
	names->older = names->recent;
	names->recent = NULL;
	names->aged_ns = now_ns;
}

void tenant_names_free(struct tenant_names *names)
{
	tdestroy(names->older, free);
	tdestroy(names->recent, free);
}

/* A name stays when its file has gone, which may be before its last thread has. */
static void read_name(struct tenant_names *names, struct known_cgroup *known)
{
	struct tenant_cgroup parsed;

	tenant_cgroup_parse(&parsed, known->path);
	if (!known->due_ns)
		known->named = parsed;
	if (tenant_read_name(&known->named.tenant, names->root, &parsed))
		known->retry_ns = REREAD_NS;
	else
		known->retry_ns = MIN(known->retry_ns * 2 ?: FIRST_RETRY_NS, REREAD_NS);
	known->due_ns = names->now_ns + known->retry_ns;
	if (known->retry_ns < REREAD_NS && text_is(known->named.tenant.name, parsed.tenant.name))
		names->unnamed_kinds |= BIT(parsed.tenant.kind);
}

static struct known_cgroup *remember(struct tenant_names *names, const char *path)
{
	struct known_cgroup **found = tfind(path, &names->recent, compare_paths), *known;

	if (found)
		return *found;
	found = tfind(path, &names->older, compare_paths);
	known = found ? must_dup(*found, 1, sizeof(*known)) : must_calloc(1, sizeof(*known));
	text_set(known->path, path);
	must(tsearch(known, &names->recent, compare_paths));
	return known;
}

const struct tenant_cgroup *tenant_names_find(struct tenant_names *names, const char *cgroup)
{
	char path[CGROUP_PATH_SIZE];
	struct known_cgroup *known;

	text_set(path, cgroup);
	known = remember(names, path);
	if (names->now_ns >= known->due_ns)
		read_name(names, known);
	return &known->named;
}
