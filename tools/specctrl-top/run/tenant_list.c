// SPDX-License-Identifier: GPL-2.0-only
#include "run/tenant_list.h"

#include <search.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/cgroups.h"
#include "run/output.h"

static int compare_lines(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Under cgroup v1 a tenant is met in each hierarchy. */
static void add_line(void **lines, enum tenant_kind kind, const char *name, const char *cgroup)
{
	char *line;

	if (asprintf(&line, "%s\t%s\t%s", tenant_kind_ids[kind], name, cgroup) < 0)
		must(NULL);
	if (*(char **)must(tsearch(line, lines, compare_lines)) != line)
		free(line);
}

static void print_line(const void *node, VISIT visit, int depth)
{
	if (visit == postorder || visit == leaf)
		puts(*(char *const *)node);
}

int tenant_list_print(const struct options *options)
{
	struct root *root = root_open(options->root);
	struct cgroups cgroups;
	void *lines = NULL;

	if (!root_is_live(root))
		fail(EX_USAGE, "--list-tenants needs a running machine, and %s is a saved one",
		     root_name(root));
	cgroups_init(&cgroups, root);
	cgroups_walk(&cgroups);
	for (enum hierarchy_id id = 0; id < NR_HIERARCHIES; id++) {
		for_each_cgroup(cgroup, &cgroups, id) {
			const struct tenant_cgroup *owner = tenant_names_find(&cgroups.names,
									      cgroup->path);
			const struct tenant *tenant = &owner->tenant;

			if (tenant->kind)
				add_line(&lines, tenant->kind, tenant->name, owner->path);
			if (*tenant->container)
				add_line(&lines, TENANT_CONTAINER, tenant->container, owner->path);
		}
	}
	twalk(lines, print_line);
	output_flush(stdout, NULL);
	tdestroy(lines, free);
	cgroups_free(&cgroups);
	root_close(root);
	return 0;
}
