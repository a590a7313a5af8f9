// SPDX-License-Identifier: GPL-2.0-only
/* Finding the hierarchies of cgroups on composed hosts, as a container that reads one sees them. */
#include <stdio.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "fixture.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"

#define V1_CGROUPS "5:cpuacct,cpu:/a\n3:cpuset:/b\n1:name=systemd:/c.service\n0::/d.service\n"

static char mountinfo[4096];
static struct hierarchy found[NR_HIERARCHIES];

static void add_mount(const char *host, const char *top, const char *point, const char *kind)
{
	struct stat status;
	char file[128] = "";

	text_add(file, "", "%s/cgroup.procs", point);
	fixture_write(host, file, "");
	assert_int_equal(stat(host, &status), 0);
	text_add(mountinfo, "\n", "30 20 %u:%u %s %s%s rw shared:4 - %s", major(status.st_dev),
		 minor(status.st_dev), top, host, point, kind);
}

static void add_v1_mounts(const char *host)
{
	add_mount(host, "/", CGROUP_MOUNT "/cpuset", "cgroup cgroup rw,cpuset");
	add_mount(host, "/", CGROUP_MOUNT "/cpu,cpuacct", "cgroup cgroup rw,cpuacct,cpu");
	add_mount(host, "/", CGROUP_MOUNT "/systemd", "cgroup cgroup rw,xattr,name=systemd");
}

static void read_host(const char *host, const char *own_cgroups)
{
	struct root *root = root_open(host);

	fixture_write(host, "proc/self/mountinfo", mountinfo);
	fixture_write(host, "proc/self/cgroup", own_cgroups);
	hierarchies_read(found, root);
	root_close(root);
	*mountinfo = '\0';
}

static void assert_folder(enum hierarchy_id id, const char *cgroups, const char *expected)
{
	char path[CGROUP_PATH_SIZE], folder[PATH_MAX];

	hierarchy_path_in(&found[id], cgroups, path);
	assert_true(hierarchy_folder(&found[id], path, folder));
	assert_string_equal(folder, expected);
}

static void v1_has_a_tree_for_each_controller(void **state)
{
	add_v1_mounts(*state);
	add_mount(*state, "/", "/run/cilium/cgroupv2", "cgroup2 none rw");
	read_host(*state, V1_CGROUPS);
	assert_folder(HIERARCHY_CPU, V1_CGROUPS, CGROUP_MOUNT "/cpu,cpuacct/a");
	assert_folder(HIERARCHY_CPUSET, V1_CGROUPS, CGROUP_MOUNT "/cpuset/b");
	assert_folder(HIERARCHY_UNITS, V1_CGROUPS, CGROUP_MOUNT "/systemd/c.service");
}

static void a_hybrid_host_has_its_units_in_v2(void **state)
{
	add_v1_mounts(*state);
	add_mount(*state, "/", CGROUP_MOUNT "/unified", "cgroup2 cgroup2 rw");
	read_host(*state, V1_CGROUPS);
	assert_folder(HIERARCHY_CPU, V1_CGROUPS, CGROUP_MOUNT "/cpu,cpuacct/a");
	assert_folder(HIERARCHY_UNITS, V1_CGROUPS, CGROUP_MOUNT "/unified/d.service");
}

static void a_container_may_have_only_its_own_part_mounted(void **state)
{
	char folder[PATH_MAX];

	add_mount(*state, "/my\\040box", CGROUP_MOUNT "/cpu", "cgroup cgroup rw,cpu");
	read_host(*state, "2:cpu:/my box\n");
	assert_folder(HIERARCHY_CPU, "2:cpu:/my box/in", CGROUP_MOUNT "/cpu/in");
	assert_false(hierarchy_folder(&found[HIERARCHY_CPU], "/my box2", folder));
	assert_false(hierarchy_folder(&found[HIERARCHY_CPUSET], "/", folder));
}

static void paths_from_a_cgroup_namespace_become_the_hosts(void **state)
{
	char pid[16];

	snprintf(pid, sizeof(pid), "%d\n", getpid());
	fixture_write(*state, CGROUP_MOUNT "/pods/other/cgroup.procs", "1\n");
	fixture_write(*state, CGROUP_MOUNT "/pods/ours/cgroup.procs", pid);
	add_mount(*state, "/../..", CGROUP_MOUNT, "cgroup2 cgroup2 rw");
	read_host(*state, "0::/\n");
	assert_folder(HIERARCHY_CPU, "0::/", CGROUP_MOUNT "/pods/ours");
	assert_folder(HIERARCHY_CPU, "0::/../other", CGROUP_MOUNT "/pods/other");
	assert_folder(HIERARCHY_UNITS, "0::/../../a.service", CGROUP_MOUNT "/a.service");
	assert_folder(HIERARCHY_CPUSET, "0::/../..", CGROUP_MOUNT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(v1_has_a_tree_for_each_controller,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_hybrid_host_has_its_units_in_v2,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_container_may_have_only_its_own_part_mounted,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(paths_from_a_cgroup_namespace_become_the_hosts,
						fixture_make_folder, fixture_remove_folder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
