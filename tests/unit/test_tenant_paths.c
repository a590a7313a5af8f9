// SPDX-License-Identifier: GPL-2.0-only
/* What a cgroup's path tells of its tenant, for each layout that a manager makes. */
#include <stdio.h>

#include "fixture.h"
#include "model/tenant.h"

#define ID	 "4f1c2b9e7a30d5861b2c3d4e5f60718293a4b5c6d7e8f9012345678e99813f00"
#define SHORT_ID "4f1c2b9e7a30"
#define UID	 "0b5e1f52-7c1d-4c3a-9d41-6a2f8e9b7c10"
#define UNIT_UID "0b5e1f52_7c1d_4c3a_9d41_6a2f8e9b7c10"
#define BURSTABLE \
	"/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod" UNIT_UID ".slice"
#define DOMAIN "/machine.slice/machine-qemu\\x2d7\\x2ddb\\x2d1.scope"

static struct tenant_cgroup parsed(const char *own, const char *below)
{
	struct tenant_cgroup found;
	char path[CGROUP_PATH_SIZE];

	snprintf(path, sizeof(path), "%s%s", own, below);
	assert_true(tenant_cgroup_parse(&found, path));
	assert_string_equal(found.path, own);
	return found;
}

static void pods_are_found_under_each_driver_and_runtime(void **state)
{
	static const struct {
		const char *own, *below, *container_id;
	} cases[] = {
		{ BURSTABLE, "/cri-containerd-" ID ".scope", ID },
		{ BURSTABLE, "/crio-" ID ".scope/container", ID },
		{ BURSTABLE, "/docker-" ID ".scope", ID },
		{ BURSTABLE, "/crio-conmon-" ID ".scope", "" },
		{ BURSTABLE, "", "" },
		{ "/kubepods.slice/kubepods-pod" UNIT_UID ".slice", "/crio-" ID ".scope", ID },
		{ "/kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-pod" UNIT_UID ".slice",
		  "/cri-containerd-" ID ".scope", ID },
		{ "/kubepods/pod" UID, "/" ID, ID },
		{ "/kubepods/besteffort/pod" UID, "/crio-" ID, ID },
		{ "/kubepods/burstable/pod" UID, "/" ID "/docker/abc", ID },
		{ "/system.slice/containerd.service/kubepods-burstable-pod" UNIT_UID
		  ".slice:cri-containerd:" ID,
		  "", ID },
	};

	for_each_entry(c, cases) {
		struct tenant_cgroup found = parsed(c->own, c->below);

		assert_int_equal(found.tenant.kind, TENANT_POD);
		assert_int_equal(found.manager, MANAGER_KUBELET);
		assert_string_equal(found.id, UID);
		assert_string_equal(found.container_id, c->container_id);
	}
}

static void other_tenants_are_found(void **state)
{
	static const struct {
		const char *own, *below;
		enum tenant_manager manager;
		const char *id, *name;
	} cases[] = {
		{ "/system.slice/docker-" ID ".scope", "", MANAGER_DOCKER, ID, SHORT_ID },
		{ "/docker/" ID, "/kubepods/pod" UID, MANAGER_DOCKER, ID, SHORT_ID },
		{ "/machine.slice/libpod-" ID ".scope", "/container", MANAGER_PODMAN, ID,
		  SHORT_ID },
		{ "/libpod_parent/libpod-" ID, "", MANAGER_PODMAN, ID, SHORT_ID },
		{ "/system.slice/web.service/libpod-payload-" ID, "", MANAGER_PODMAN, ID,
		  SHORT_ID },
		{ DOMAIN, "/libvirt/emulator", MANAGER_LIBVIRT, "7", "db-1" },
		{ "/machine.slice/machine-qemu\\x2d7.scope", "", MANAGER_LIBVIRT, "7", "7" },
		{ "/machine/qemu-7-db-1.libvirt-qemu", "/vcpu0", MANAGER_LIBVIRT, "7", "db-1" },
		{ "/qemu.slice/101.scope", "", MANAGER_PROXMOX_QEMU, "101", "101" },
		{ "/lxc/102", "/ns/system.slice/a.service", MANAGER_PROXMOX_LXC, "102", "102" },
		{ "/lxc/102b", "", MANAGER_LXC, "102b", "102b" },
		{ "/lxc.payload.mail", "/init.scope", MANAGER_LXC, "mail", "mail" },
		{ "/system.slice/docker.service", "", MANAGER_SYSTEMD, "docker.service",
		  "docker.service" },
		{ "/a.slice/_cpu.service", "/inner", MANAGER_SYSTEMD, "cpu.service",
		  "cpu.service" },
	};

	for_each_entry(c, cases) {
		struct tenant_cgroup found = parsed(c->own, c->below);

		assert_int_equal(found.manager, c->manager);
		assert_string_equal(found.id, c->id);
		assert_string_equal(found.tenant.name, c->name);
	}
}

static void a_vcpu_has_its_number_and_a_rootless_container_its_user(void **state)
{
	assert_int_equal(parsed(DOMAIN, "/libvirt/vcpu12").vcpu, 12);
	assert_int_equal(parsed(DOMAIN, "/vcpu0").vcpu, 0);
	assert_int_equal(parsed(DOMAIN, "/libvirt/emulator").vcpu, NO_VCPU);
	assert_int_equal(
		parsed("/user.slice/user-1000.slice/user@1000.service/user.slice/libpod-" ID
		       ".scope",
		       "")
			.uid,
		1000);
}

static void an_unknown_layout_is_no_tenant(void **state)
{
	static const char *const paths[] = {
		"", "/", "/batch/job7", "/kubepods/burstable", "/docker/buildx", "/system.slice",
	};
	struct tenant_cgroup found;

	for_each_entry(path, paths) {
		assert_false(tenant_cgroup_parse(&found, *path));
		assert_false(tenant_is_same(&found.tenant, &found.tenant));
	}
}

static void under_v1_the_most_telling_path_is_taken(void **state)
{
	static const struct {
		const char *paths[NR_HIERARCHIES], *best;
	} cases[] = {
		{ { "/system.slice/a.service", "/", "/" }, "/system.slice/a.service" },
		{ { "/system.slice/a.service", "/system.slice", "/" }, "/system.slice/a.service" },
		{ { DOMAIN, DOMAIN "/vcpu1", DOMAIN "/vcpu1" }, DOMAIN "/vcpu1" },
		{ { "/user.slice/session-1.scope", "/batch", "/" }, "/batch" },
		{ { "", "/", "/shield" }, "/shield" },
		{ { "", "/", "" }, "/" },
		{ { "", "", "" }, "" },
	};

	for_each_entry(c, cases)
		assert_string_equal(cgroup_most_telling(c->paths), c->best);
}

static void a_controllers_suffixes_do_not_last(void **state)
{
	static const char *const cases[][2] = {
		{ "shop/api-7d9f8c6b5-x2k4p", "shop/api" },
		{ "shop/api-grpc-7d9f8c6b5-bcdfg", "shop/api-grpc" },
		{ "net/proxy-http-x2k4p", "net/proxy-http" },
		{ "ops/backup-29431105-7tq2z", "ops/backup" },
		{ "shop/api-7d9f", "shop/api" },
		{ "data/etl-5", "data/etl-5" },
		{ "data/shard-2456", "data/shard-2456" },
		{ "mail/relay-smtp", "mail/relay-smtp" },
		{ "team-x2k4p/db", "team-x2k4p/db" },
	};

	for_each_entry(c, cases) {
		struct tenant pod = { TENANT_POD };

		snprintf(pod.name, sizeof(pod.name), "%s", (*c)[0]);
		pod.name[tenant_lasting_length(&pod)] = '\0';
		assert_string_equal(pod.name, (*c)[1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pods_are_found_under_each_driver_and_runtime),
		cmocka_unit_test(other_tenants_are_found),
		cmocka_unit_test(a_vcpu_has_its_number_and_a_rootless_container_its_user),
		cmocka_unit_test(an_unknown_layout_is_no_tenant),
		cmocka_unit_test(under_v1_the_most_telling_path_is_taken),
		cmocka_unit_test(a_controllers_suffixes_do_not_last),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
