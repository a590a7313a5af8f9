// SPDX-License-Identifier: GPL-2.0-only
#include "model/tenant.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

#define SHORT_ID_LENGTH 12 /* as Docker and Podman show an id */
#define DIGITS		"0123456789"
#define HEX_DIGITS	DIGITS "abcdef"

const char *const tenant_kind_ids[NR_TENANT_KINDS + 1] = {
	[TENANT_NONE] = "none", [TENANT_POD] = "pod",	[TENANT_CONTAINER] = "container",
	[TENANT_VM] = "vm",	[TENANT_UNIT] = "unit",
};

/*
 * A pattern matches the end of the tenant's own cgroup. Its first group is the id, and its second,
 * if it has one, the name. systemd writes a dash within a name as \x2d.
 */
static const struct cgroup_layout {
	enum tenant_kind kind;
	enum tenant_manager manager;
	const char *word; /* that the path must have, which spares most paths most patterns */
	const char *pattern;
} layouts[] = {
	{ TENANT_POD, MANAGER_KUBELET, "kubepods",
	  "/[^/]*kubepods[a-z-]*-pod([0-9a-f_]+)\\.slice" },
	{ TENANT_POD, MANAGER_KUBELET, "kubepods", "/kubepods/pod([0-9a-f-]+)" },
	{ TENANT_POD, MANAGER_KUBELET, "kubepods", "/kubepods/b[a-z]+/pod([0-9a-f-]+)" },
	{ TENANT_CONTAINER, MANAGER_DOCKER, "docker", "/docker-([0-9a-f]+)\\.scope" },
	{ TENANT_CONTAINER, MANAGER_DOCKER, "docker", "/docker/([0-9a-f]+)" },
	{ TENANT_CONTAINER, MANAGER_PODMAN, "libpod", "/libpod-([0-9a-f]+)\\.scope" },
	{ TENANT_CONTAINER, MANAGER_PODMAN, "libpod", "/libpod-([0-9a-f]+)" },
	{ TENANT_CONTAINER, MANAGER_PODMAN, "libpod", "/libpod-payload-([0-9a-f]+)" },
	{ TENANT_VM, MANAGER_LIBVIRT, "qemu",
	  "/machine-qemu\\\\x2d([0-9]+)\\\\x2d([^/]+)\\.scope" },
	{ TENANT_VM, MANAGER_LIBVIRT, "qemu", "/machine-qemu\\\\x2d([0-9]+)\\.scope" },
	{ TENANT_VM, MANAGER_LIBVIRT, "qemu", "/qemu-([0-9]+)-([^/]+)\\.libvirt-qemu" },
	{ TENANT_VM, MANAGER_PROXMOX_QEMU, "qemu", "^/qemu\\.slice/([0-9]+)\\.scope" },
	{ TENANT_CONTAINER, MANAGER_PROXMOX_LXC, "lxc", "^/lxc/([0-9]+)" },
	{ TENANT_CONTAINER, MANAGER_LXC, "lxc", "^/lxc/([^/]+)" },
	{ TENANT_CONTAINER, MANAGER_LXC, "lxc", "/lxc\\.payload[./]([^/]+)" },
};

enum {
	MATCH_WHOLE,
	MATCH_ID,
	MATCH_NAME,
	NR_MATCHES
};

struct match {
	const struct cgroup_layout *layout;
	regmatch_t parts[NR_MATCHES];
};

static bool layout_matches(const struct cgroup_layout *layout, const char *cgroup,
			   struct match *match)
{
	static regex_t compiled[ARRAY_SIZE(layouts)];
	regex_t *regex = &compiled[layout - layouts];

	if (!strstr(cgroup, layout->word))
		return false;
	/* Every pattern has a group, so one with none is yet to be compiled. */
	if (!regex->re_nsub && regcomp(regex, layout->pattern, REG_EXTENDED))
		fail(EX_OSERR, "cannot compile the pattern %s", layout->pattern);
	match->layout = layout;
	/* containerd, when it is not told that systemd has the cgroups, makes SLICE:RUNTIME:ID. */
	return !regexec(regex, cgroup, NR_MATCHES, match->parts, 0) &&
	       strchr("/:", cgroup[match->parts[MATCH_WHOLE].rm_eo]);
}

/* The outermost wins, as a tenant may call the cgroups within its own whatever it likes. */
static bool find_layout(const char *cgroup, struct match *best)
{
	struct match match;

	best->layout = NULL;
	for_each_entry(layout, layouts)
		if (layout_matches(layout, cgroup, &match) &&
		    (!best->layout ||
		     match.parts[MATCH_WHOLE].rm_eo < best->parts[MATCH_WHOLE].rm_eo))
			*best = match;
	return best->layout;
}

static void copy_part(char to[TENANT_NAME_SIZE], const char *cgroup, regmatch_t part)
{
	size_t length = 0;

	for (int i = part.rm_so; i < part.rm_eo && length < TENANT_NAME_SIZE - 1; i++) {
		bool is_dash = text_after(cgroup + i, "\\x2d");

		to[length++] = is_dash ? '-' : cgroup[i];
		i += is_dash ? 3 : 0;
	}
	to[length] = '\0';
	text_make_printable(to);
}

/* Under a pod, a container is ID or RUNTIME-ID.scope. CRI-O's monitor has a scope of that form. */
static void parse_pod(struct tenant_cgroup *found, const char *below)
{
	const char *end = strchrnul(below + !!*below, '/');

	for (char *c = found->id; (c = strchr(c, '_'));)
		*c = '-';
	text_set(found->tenant.name, found->id);
	if (text_after(below, "/crio-conmon"))
		return;
	for (const char *c = below; c < end; c++) {
		if (strspn(c, HEX_DIGITS) != CONTAINER_ID_SIZE - 1)
			continue;
		text_set(found->container_id, c);
		text_copy(found->tenant.container, SHORT_ID_LENGTH + 1, c);
		return;
	}
}

/* The number that follows @prefix at the start of @text, or @otherwise. */
static int number_after(const char *text, const char *prefix, int otherwise)
{
	const char *digits = text_after(text, prefix);
	size_t length = digits ? strspn(digits, DIGITS) : 0;

	return length && length < 10 ? (int)strtol(digits, NULL, 10) : otherwise;
}

static bool parse_unit(struct tenant_cgroup *found, const char *cgroup)
{
	const char *unit = cgroup_group(cgroup, found->path);

	if (!unit) {
		*found->path = '\0';
		return false;
	}
	found->tenant.kind = TENANT_UNIT;
	found->manager = MANAGER_SYSTEMD;
	text_set(found->id, unit);
	text_set(found->tenant.name, unit);
	return true;
}

bool tenant_cgroup_parse(struct tenant_cgroup *found, const char *cgroup)
{
	struct match match;
	const char *below;

	*found = (struct tenant_cgroup){ .vcpu = NO_VCPU };
	if (!find_layout(cgroup, &match))
		return parse_unit(found, cgroup);

	below = cgroup + match.parts[MATCH_WHOLE].rm_eo;
	found->tenant.kind = match.layout->kind;
	found->manager = match.layout->manager;
	found->uid = number_after(cgroup, "/user.slice/user-", 0);
	snprintf(found->path, sizeof(found->path), "%.*s", (int)(strchrnul(below, '/') - cgroup),
		 cgroup);
	copy_part(found->id, cgroup, match.parts[MATCH_ID]);
	copy_part(found->tenant.name, cgroup,
		  match.parts[match.parts[MATCH_NAME].rm_so < 0 ? MATCH_ID : MATCH_NAME]);

	if (found->manager == MANAGER_KUBELET)
		parse_pod(found, below);
	else if (found->manager == MANAGER_DOCKER || found->manager == MANAGER_PODMAN)
		found->tenant.name[SHORT_ID_LENGTH] = '\0';
	else if (found->manager == MANAGER_LIBVIRT)
		found->vcpu = number_after(text_after(below, "/libvirt") ?: below, "/vcpu",
					   NO_VCPU);
	return true;
}

int tenant_compare(const struct tenant *a, const struct tenant *b)
{
	return ORDER(a->kind, b->kind) ?: strcmp(a->name, b->name);
}

/*
 * Kubernetes makes up five characters for a pod, and up to ten for its ReplicaSet, with no vowel
 * and no 0, 1 or 3. A CronJob's job has the minute. A word such as "grpc" is too short to count.
 */
static size_t without_suffix(const char *name, size_t length, size_t least_letters)
{
	const char *dash = memrchr(name, '-', length);
	size_t size = dash ? name + length - dash - 1 : 0;
	bool has_digit = size && strcspn(dash + 1, DIGITS) < size;

	if (size < 4 || size > 10 || dash < strchrnul(name, '/'))
		return length;
	if (strspn(dash + 1, "bcdfghjklmnpqrstvwxz2456789") >= size &&
	    (has_digit ? strspn(dash + 1, DIGITS) < size || size > 4 : size >= least_letters))
		return dash - name;
	return size >= 8 && strspn(dash + 1, DIGITS) >= size ? (size_t)(dash - name) : length;
}

size_t tenant_lasting_length(const struct tenant *tenant)
{
	size_t whole = strlen(tenant->name), length;

	if (tenant->kind == TENANT_UNIT &&
	    (tenant_is_shared(tenant) || text_is(strrchr(tenant->name, '.') ?: "", ".scope")))
		return 0;
	if (tenant->kind != TENANT_POD)
		return whole;
	length = without_suffix(tenant->name, whole, 5);
	return length < whole ? without_suffix(tenant->name, length, 6) : whole;
}

int tenant_compare_lasting(const struct tenant *a, const struct tenant *b)
{
	size_t a_length = tenant_lasting_length(a), b_length = tenant_lasting_length(b);

	if (!a_length || !b_length)
		return ORDER(a_length, b_length);
	if (a->kind != b->kind)
		return ORDER(a->kind, b->kind);
	return strncmp(a->name, b->name, MIN(a_length, b_length)) ?: ORDER(a_length, b_length);
}

bool tenant_is_same(const struct tenant *a, const struct tenant *b)
{
	return a->kind != TENANT_NONE && !tenant_compare(a, b);
}

bool tenant_is_shared(const struct tenant *tenant)
{
	return tenant->kind == TENANT_UNIT && unit_is_shared(tenant->name);
}
