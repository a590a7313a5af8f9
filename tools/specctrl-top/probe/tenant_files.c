// SPDX-License-Identifier: GPL-2.0-only
#include "probe/tenant_files.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

#include "lib/json.h"
#include "lib/text.h"

/* A larger file is passed over unread. Podman's list takes about 700 bytes for a container. */
#define MAX_NAME_FILE (1 << 20)

#define LIBVIRT_STATE "run/libvirt/qemu"

struct search {
	struct tenant *tenant;
	struct root *root;
	const struct tenant_cgroup *cgroup;
	bool has_name, has_container;
	int nr_candidates;
	char candidate[TENANT_NAME_SIZE];
};

/* A name that is cut short might be another tenant's, so one that does not fit is not taken. */
static void take_name(struct search *search, const char *name)
{
	if (!name || !*name || strlen(name) >= sizeof(search->tenant->name))
		return;
	text_set(search->tenant->name, name);
	search->has_name = true;
}

static char *read_small(struct root *root, const char *folder, const char *file)
{
	return root_read_within(root, MAX_NAME_FILE, "%s/%s", folder, file);
}

static struct json_object *read_json(struct root *root, const char *folder, const char *file)
{
	return json_tokener_parse(read_small(root, folder, file) ?: "");
}

static const char *string_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static struct json_object *element(struct json_object *array, size_t index)
{
	return json_object_is_type(array, json_type_array) ?
		       json_object_array_get_idx(array, index) :
		       NULL;
}

static void take_pod_name(struct search *search, const char *namespace, const char *pod)
{
	char name[2 * NAME_MAX + 2];

	snprintf(name, sizeof(name), "%s/%s", namespace, pod);
	if (*namespace && *pod)
		take_name(search, name);
}

/* NAMESPACE_POD_UID. Kubernetes allows no underscore in a name. */
static void visit_pod_folder(const char *entry, void *arg)
{
	struct search *search = arg;
	char copy[NAME_MAX + 1], *uid = copy;
	const char *namespace, *pod;

	snprintf(copy, sizeof(copy), "%s", entry);
	namespace = strsep(&uid, "_");
	pod = strsep(&uid, "_");
	if (uid && text_is(uid, search->cgroup->id))
		take_pod_name(search, namespace, pod);
}

/* POD_NAMESPACE_CONTAINER-ID.log. The kubelet cuts the id short where the whole is too long. */
static void visit_container_log(const char *entry, void *arg)
{
	struct search *search = arg;
	char copy[NAME_MAX + 1], *container = copy, *id;
	const char *namespace, *pod;

	snprintf(copy, sizeof(copy), "%s", entry);
	pod = strsep(&container, "_");
	namespace = strsep(&container, "_");
	id = container ? strrchr(container, '-') : NULL;
	if (!id)
		return;
	*id++ = '\0';
	id[strcspn(id, ".")] = '\0';
	if (strlen(id) < SHORTEST_ID || !text_after(search->cgroup->container_id, id))
		return;
	text_set(search->tenant->container, container);
	search->has_container = true;
	if (!search->has_name)
		take_pod_name(search, namespace, pod);
}

static void name_pod(struct search *search)
{
	root_list(search->root, "var/log/pods", visit_pod_folder, search);
	if (*search->cgroup->container_id)
		root_list(search->root, "var/log/containers", visit_container_log, search);
}

static void name_docker_container(struct search *search)
{
	struct json_object *daemon = read_json(search->root, "etc/docker", "daemon.json");
	const char *const folders[] = {
		string_of(json_object_object_get(daemon, "data-root")) ?: "var/lib/docker",
		"var/snap/docker/common/var-lib-docker",
	};
	char file[NAME_MAX];

	snprintf(file, sizeof(file), "containers/%s/config.v2.json", search->cgroup->id);
	for_each_entry(folder, folders) {
		struct json_object *config = read_json(search->root, *folder, file);

		take_name(search,
			  text_after(string_of(json_object_object_get(config, "Name")) ?: "", "/"));
		json_object_put(config);
	}
	json_object_put(daemon);
}

static void search_podman_list(struct search *search, const char *folder, const char *file)
{
	struct json_object *list = read_json(search->root, folder, file), *entry;

	for (size_t i = 0; (entry = element(list, i)); i++)
		if (text_is(string_of(json_object_object_get(entry, "id")) ?: "",
			    search->cgroup->id))
			take_name(search,
				  string_of(element(json_object_object_get(entry, "names"), 0)));
	json_object_put(list);
}

/* A rootless container's name is in its user's home, where a read may hang on a file server. */
static void name_podman_container(struct search *search)
{
	static const char *const drivers[] = { "overlay", "vfs", "btrfs", "zfs" };
	char storage[256] = "var/lib/containers/storage", folder[PATH_MAX];
	char *text = read_small(search->root, "etc/containers", "storage.conf");

	for_each_line(line, text)
		if (sscanf(line, " graphroot = %*1[\"']%255[^\"']", storage) == 1)
			break;
	for_each_entry(driver, drivers) {
		snprintf(folder, sizeof(folder), "%s/%s-containers", storage, *driver);
		search_podman_list(search, folder, "containers.json");
		search_podman_list(search, folder, "volatile-containers.json");
	}
}

/* libvirt makes a host name of a domain's name: it drops other characters, and cuts it short. */
static bool may_be_domain(const char *name, const char *in_path)
{
	for (; *in_path; in_path++) {
		if (!isalnum((unsigned char)*in_path))
			continue;
		while (*name && !(isascii(*name) && isalnum((unsigned char)*name)))
			name++;
		if (*name++ != *in_path)
			return false;
	}
	return true;
}

/* NAME.xml has the domain's number. Only root may read it, but anyone may list the folder. */
static void visit_domain(const char *entry, void *arg)
{
	struct search *search = arg;
	const struct tenant_cgroup *cgroup = search->cgroup;
	const char *suffix = strrchr(entry, '.'), *text;
	char name[NAME_MAX + 1], id[16];

	if (!suffix || !text_is(suffix, ".xml"))
		return;
	snprintf(name, sizeof(name), "%.*s", (int)(suffix - entry), entry);
	if (!text_is(cgroup->tenant.name, cgroup->id) && !may_be_domain(name, cgroup->tenant.name))
		return;
	text = strstr(read_small(search->root, LIBVIRT_STATE, entry) ?: "", "<domain type=");
	if (text && sscanf(text, "<domain type='%*[^']' id='%15[0-9]'", id) == 1) {
		if (text_is(id, cgroup->id))
			take_name(search, name);
	} else if (strlen(name) < sizeof(search->candidate)) {
		search->nr_candidates++;
		text_set(search->candidate, name);
	}
}

static void name_domain(struct search *search)
{
	root_list(search->root, LIBVIRT_STATE, visit_domain, search);
	if (!search->has_name && search->nr_candidates == 1)
		take_name(search, search->candidate);
}

/* The sections that follow the first are snapshots, with the names that it had then. */
static void read_proxmox_name(struct search *search, const char *folder, const char *key)
{
	char file[NAME_MAX], name[TENANT_NAME_SIZE + 1], *text;

	snprintf(file, sizeof(file), "%s.conf", search->cgroup->id);
	text = read_small(search->root, folder, file);
	if (text && strstr(text, "\n["))
		*strstr(text, "\n[") = '\0';
	if (text_field(text, key, name, sizeof(name)))
		take_name(search, name);
}

static void name_proxmox_vm(struct search *search)
{
	read_proxmox_name(search, "etc/pve/qemu-server", "name");
}

static void name_proxmox_container(struct search *search)
{
	read_proxmox_name(search, "etc/pve/lxc", "hostname");
}

/* The other managers put the whole name in the path. */
static void (*const readers[NR_TENANT_MANAGERS])(struct search *search) = {
	[MANAGER_KUBELET] = name_pod,
	[MANAGER_DOCKER] = name_docker_container,
	[MANAGER_PODMAN] = name_podman_container,
	[MANAGER_LIBVIRT] = name_domain,
	[MANAGER_PROXMOX_QEMU] = name_proxmox_vm,
	[MANAGER_PROXMOX_LXC] = name_proxmox_container,
};

bool tenant_read_name(struct tenant *tenant, struct root *root, const struct tenant_cgroup *cgroup)
{
	struct search search = { tenant, root, cgroup };

	if (!readers[cgroup->manager])
		return true;
	readers[cgroup->manager](&search);
	return search.has_name && (search.has_container || !*cgroup->container_id);
}
