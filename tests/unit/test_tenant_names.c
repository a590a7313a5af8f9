// SPDX-License-Identifier: GPL-2.0-only
/* Tenants' names from a node's files, and the selectors that match them. The files are composed. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixture.h"
#include "lib/text.h"
#include "model/selectors.h"
#include "probe/tenant_names.h"

#define ID	 "4f1c2b9e7a30d5861b2c3d4e5f60718293a4b5c6d7e8f9012345678e99813f00"
#define SHORT_ID "4f1c2b9e7a30"
#define UID	 "0b5e1f52-7c1d-4c3a-9d41-6a2f8e9b7c10"
#define POD	 "/kubepods/burstable/pod" UID
#define POD_LOGS "var/log/pods/shop_api-7d9f_" UID "/app/0.log"
#define DOCKER	 "/system.slice/docker-" ID ".scope"
#define CONFIG	 "var/lib/docker/containers/" ID "/config.v2.json"
#define PODMAN	 "/machine.slice/libpod-" ID ".scope"
#define DOMAIN	 "/machine.slice/machine-qemu\\x2d7\\x2ddb1.scope/libvirt/vcpu0"
#define SECOND	 NSEC_PER_SEC

static struct tenant_cgroup owner_of(const char *node, const char *cgroup)
{
	struct tenant_names names = { root_open(node) };
	struct tenant_cgroup owner = *tenant_names_find(&names, cgroup);

	tenant_names_free(&names);
	root_close(names.root);
	return owner;
}

static void assert_name(const char *node, const char *cgroup, const char *name,
			const char *container)
{
	struct tenant_cgroup owner = owner_of(node, cgroup);

	assert_string_equal(owner.tenant.name, name);
	assert_string_equal(owner.tenant.container, container);
}

static void write_pod(const char *node)
{
	fixture_write(node, "var/log/pods/shop_api-0000_1" UID "/app/0.log", "");
	fixture_write(node, POD_LOGS, "");
	fixture_write(node, "var/log/containers/api-7d9f_shop_side-car-" ID ".log", "");
}

static void a_pod_is_named_by_the_kubelets_logs(void **state)
{
	assert_name(*state, POD "/" ID, UID, SHORT_ID);
	write_pod(*state);
	assert_name(*state, POD "/" ID, "shop/api-7d9f", "side-car");
	assert_name(*state, POD, "shop/api-7d9f", "");
}

static void a_link_whose_id_was_cut_short_names_both(void **state)
{
	fixture_write(*state, "var/log/containers/api_shop_app-4f1c2b9e.log", "");
	assert_name(*state, POD "/" ID, "shop/api", "app");
}

static void containers_are_named_wherever_they_are_stored(void **state)
{
	fixture_write(*state, CONFIG, "{\"Config\":{\"Name\":\"/no\"},\"Name\":\"/web\"}");
	assert_name(*state, DOCKER, "web", "");
	fixture_write(*state, "etc/docker/daemon.json", "{ \"data-root\": \"/data\" }");
	fixture_write(*state, "data/containers/" ID "/config.v2.json", "{\"Name\":\"/moved\"}");
	assert_name(*state, DOCKER, "moved", "");

	fixture_write(*state, "etc/containers/storage.conf",
		      "[storage]\n# graphroot = \"/old\"\ngraphroot = \"/srv/c\"\n");
	fixture_write(*state, "srv/c/overlay-containers/volatile-containers.json",
		      "[{\"id\":\"1\",\"names\":[\"no\"]},{\"id\":\"" ID
		      "\",\"names\":[\"etl\"]}]");
	assert_name(*state, PODMAN, "etl", "");
}

static void a_domain_gets_back_what_its_cgroup_dropped(void **state)
{
	assert_name(*state, DOMAIN, "db1", "");
	fixture_write(*state, "run/libvirt/qemu/db_1.xml", "");
	assert_name(*state, DOMAIN, "db_1", "");
	fixture_write(*state, "run/libvirt/qemu/db 1.xml", "");
	assert_name(*state, DOMAIN, "db1", "");
	fixture_write(*state, "run/libvirt/qemu/db_1.xml", "<domain type='kvm' id='71'>");
	fixture_write(*state, "run/libvirt/qemu/db 1.xml", "<domain type='kvm' id='7'>");
	assert_name(*state, DOMAIN, "db 1", "");
}

static void a_proxmox_guest_does_not_take_a_snapshots_name(void **state)
{
	fixture_write(*state, "etc/pve/qemu-server/101.conf", "#name: no\ncores: 2\nname: mail\n");
	fixture_write(*state, "etc/pve/lxc/102.conf", "cores: 2\n\n[before]\nhostname: old\n");
	fixture_write(*state, "etc/pve/lxc/103.conf", "hostname: dns\n\n[a]\nhostname: old\n");
	assert_name(*state, "/qemu.slice/101.scope", "mail", "");
	assert_name(*state, "/lxc/102/ns", "102", "");
	assert_name(*state, "/lxc/103/ns", "dns", "");
}

static void a_bad_file_costs_only_the_name(void **state)
{
	static const char *const texts[] = {
		"",	"{\"Name\":\"/we", "[1]", "{\"Name\":7}", "{\"Name\":\"/\"}",
		"null", "\xff\xfe",
	};
	char path[PATH_MAX] = "", *huge = malloc(2 << 20);

	for_each_entry(text, texts) {
		fixture_write(*state, CONFIG, *text);
		fixture_write(*state, "var/lib/containers/storage/vfs-containers/containers.json",
			      *text);
		assert_name(*state, DOCKER, SHORT_ID, "");
		assert_name(*state, PODMAN, SHORT_ID, "");
	}
	snprintf(huge, 2 << 20, "{\"Name\":\"/web\",\"Pad\":\"%*s\"}", 1 << 20, "");
	fixture_write(*state, CONFIG, huge);
	free(huge);
	assert_name(*state, DOCKER, SHORT_ID, "");

	text_add(path, "", "%s/" CONFIG, (char *)*state);
	assert_int_equal(unlink(path) || mkfifo(path, 0600), 0);
	assert_name(*state, DOCKER, SHORT_ID, "");
}

static void a_name_is_made_printable(void **state)
{
	fixture_write(*state, CONFIG, "{\"Name\":\"/a\\u001b[2J\\nb\"}");
	assert_name(*state, DOCKER, "a?[2J?b", "");
}

static const char *name_at(struct tenant_names *names, uint64_t seconds)
{
	tenant_names_begin(names, seconds * SECOND);
	return tenant_names_find(names, DOCKER)->tenant.name;
}

static void a_name_may_come_late_change_and_outlive_its_file(void **state)
{
	struct tenant_names names = { root_open(*state) };

	assert_string_equal(name_at(&names, 1000), SHORT_ID);
	fixture_write(*state, CONFIG, "{\"Name\":\"/web\"}");
	assert_string_equal(name_at(&names, 1001), "web");
	fixture_write(*state, CONFIG, "{\"Name\":\"/renamed\"}");
	assert_string_equal(name_at(&names, 1002), "web");
	assert_string_equal(name_at(&names, 1061), "renamed");
	fixture_write(*state, CONFIG, "");
	assert_string_equal(name_at(&names, 2000), "renamed");
	tenant_names_free(&names);
	root_close(names.root);
}

static void selectors_take_names_as_people_type_them(void **state)
{
	static const struct {
		struct cgroup_selector selector;
		const char *cgroup;
		bool matches;
	} cases[] = {
		{ { TENANT_POD, "shop/api-7d9f" }, POD "/" ID, true },
		{ { TENANT_POD, "api-*" }, POD, true },
		{ { TENANT_POD, "shop/*" }, POD, true },
		{ { TENANT_POD, "pod/api-7d9f" }, POD, true },
		{ { TENANT_POD, UID }, POD, true },
		{ { TENANT_POD, "sho*" }, POD, false },
		{ { TENANT_POD, "data/api-7d9f" }, POD, false },
		{ { TENANT_POD, "*" }, DOCKER, false },
		{ { TENANT_CONTAINER, "side-car" }, POD "/" ID, true },
		{ { TENANT_CONTAINER, "containerd://" ID }, POD "/" ID, true },
		{ { TENANT_CONTAINER, "*" }, POD, false },
		{ { TENANT_CONTAINER, "/web" }, DOCKER, true },
		{ { TENANT_CONTAINER, SHORT_ID }, DOCKER, true },
		{ { TENANT_CONTAINER, "4f" }, DOCKER, false },
		{ { TENANT_VM, "db?" }, DOMAIN, true },
		{ { TENANT_VM, "7" }, DOMAIN, true },
		{ { TENANT_VM, "web" }, DOCKER, false },
		{ { TENANT_UNIT, "nginx" }, "/system.slice/nginx.service/in", true },
		{ { TENANT_UNIT, "a\\x2db@*" }, "/system.slice/a\\x2db@1.service", true },
		{ { TENANT_UNIT, "system.slice" }, "/system.slice/nginx.service", true },
		{ { TENANT_UNIT, "sys*" }, "/system.slice/nginx.service", false },
		{ { TENANT_UNIT, "sync" },
		  "/user.slice/user@7.service/app.slice/sync.service",
		  true },
		{ { TENANT_UNIT, "sshd" }, "/lxc.payload.a/system.slice/sshd.service", false },
		{ { TENANT_NONE, CGROUP_MOUNT "/cpu,cpuacct/a/" }, "/a/b", true },
		{ { TENANT_NONE, CGROUP_MOUNT "/cpu/a" }, "/cpu/a/b", true },
		{ { TENANT_NONE, CGROUP_MOUNT "/cpu/" }, "/cpu/a", true },
		{ { TENANT_NONE, CGROUP_MOUNT "/cpu/" }, "/a", false },
		{ { TENANT_NONE, CGROUP_MOUNT "/cpus/a" }, "/a", false },
		{ { TENANT_NONE, CGROUP_MOUNT }, "/a", true },
		{ { TENANT_NONE, "4:cpu,cpuacct:/a" }, "/a/b", true },
		{ { TENANT_NONE, "0::/a" }, "/ab", false },
	};

	write_pod(*state);
	fixture_write(*state, CONFIG, "{\"Name\":\"/web\"}");
	for_each_entry(c, cases) {
		struct tenant_cgroup owner = owner_of(*state, c->cgroup);

		if (selector_matches(&c->selector, c->cgroup, &owner) != c->matches)
			fail_msg("%s and %s", c->selector.typed, c->cgroup);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_pod_is_named_by_the_kubelets_logs,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_link_whose_id_was_cut_short_names_both,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(containers_are_named_wherever_they_are_stored,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_domain_gets_back_what_its_cgroup_dropped,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_proxmox_guest_does_not_take_a_snapshots_name,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_bad_file_costs_only_the_name, fixture_make_folder,
						fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_name_is_made_printable, fixture_make_folder,
						fixture_remove_folder),
		cmocka_unit_test_setup_teardown(a_name_may_come_late_change_and_outlive_its_file,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test_setup_teardown(selectors_take_names_as_people_type_them,
						fixture_make_folder, fixture_remove_folder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
