// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/cgroup_quotas.h"

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"

static bool read_number(long *number, struct root *root, const struct quota *quota,
			const char *file)
{
	return text_to_signed(hierarchy_read(root, HIERARCHY_CPU, quota->cgroup, file), number);
}

static bool read_quota_v1(struct quota *quota, struct root *root)
{
	long rt_runtime_us;

	read_number(&quota->quota_us, root, quota, "cpu.cfs_quota_us");
	quota->quota_us = MAX(quota->quota_us, 0);
	read_number(&quota->weight, root, quota, "cpu.shares");
	quota->has_burst = read_number(&quota->burst_us, root, quota, "cpu.cfs_burst_us");
	quota->bars_realtime = read_number(&rt_runtime_us, root, quota, "cpu.rt_runtime_us") &&
			       !rt_runtime_us;
	return read_number(&quota->period_us, root, quota, "cpu.cfs_period_us");
}

static bool read_quota_v2(struct quota *quota, struct root *root)
{
	char *text;

	read_number(&quota->weight, root, quota, "cpu.weight");
	quota->has_burst = read_number(&quota->burst_us, root, quota, "cpu.max.burst");
	text = hierarchy_read(root, HIERARCHY_CPU, quota->cgroup, "cpu.max");
	text_to_long(strsep(&text, " "), 10, &quota->quota_us);
	return text_to_long(text, 10, &quota->period_us);
}

static bool read_quota(struct quota *quota, struct root *root, const char *cgroup)
{
	*quota = (struct quota){ .is_v1 = hierarchy_is_v1(root, HIERARCHY_CPU) };
	text_set(quota->cgroup, cgroup);
	if (!(quota->is_v1 ? read_quota_v1 : read_quota_v2)(quota, root) || quota->period_us <= 0)
		return false;
	hierarchy_name_folder(quota->folder, root, HIERARCHY_CPU, cgroup);
	quota->was_reached = quota->quota_us &&
			     !strstr(hierarchy_read(root, HIERARCHY_CPU, cgroup, "cpu.stat") ?: "",
				     "nr_throttled 0\n");
	return true;
}

/* The root has a quota too, where it is that of a container's cgroup namespace. */
void placements_read_quotas(struct placements *placements, struct root *root, const char *cgroup)
{
	char path[CGROUP_PATH_SIZE];
	struct quota quota;

	if (!*cgroup)
		return;
	text_set(path, text_is(cgroup, "/") ? "" : cgroup);
	do {
		if (placements->nr_quotas == MAX_QUOTAS || quota_of(placements, path))
			return;
		if (!read_quota(&quota, root, path))
			continue;
		placements->quotas = must_grow(placements->quotas, placements->nr_quotas,
					       sizeof(quota));
		placements->quotas[placements->nr_quotas++] = quota;
	} while (cgroup_go_up(path));
}
