/* SPDX-License-Identifier: GPL-2.0-only */
/* The pod, container, virtual machine or systemd unit that a thread belongs to. */
#ifndef MODEL_TENANT_H
#define MODEL_TENANT_H

#include "model/cgroup_path.h"

enum tenant_kind {
	TENANT_NONE,
	TENANT_POD,
	TENANT_CONTAINER,
	TENANT_VM,
	TENANT_UNIT,
	NR_TENANT_KINDS
};

#define TENANT_NAME_SIZE 128

/* Where the node's files do not give a name, an id from the cgroup's path stands for it. */
struct tenant {
	enum tenant_kind kind;
	char name[TENANT_NAME_SIZE]; /* for a pod, NAMESPACE/NAME */
	char container[64];	     /* of a pod, or empty */
};

/* The program that made a tenant's cgroup, and through which its settings are changed. */
enum tenant_manager {
	MANAGER_NONE,
	MANAGER_KUBELET,
	MANAGER_DOCKER,
	MANAGER_PODMAN,
	MANAGER_LIBVIRT,
	MANAGER_PROXMOX_QEMU,
	MANAGER_PROXMOX_LXC,
	MANAGER_LXC,
	MANAGER_SYSTEMD,
	NR_TENANT_MANAGERS
};

#define NO_VCPU		  (-1)
#define CONTAINER_ID_SIZE 65
#define SHORTEST_ID	  6 /* of the beginnings that stand for a container's id */

/* What the path of a cgroup tells of its tenant, with no file read. */
struct tenant_cgroup {
	struct tenant tenant; /* named as well as the path allows */
	enum tenant_manager manager;
	char path[CGROUP_PATH_SIZE]; /* of the tenant's own cgroup, which holds all of it */

	/* A pod's UID, a container's id, libvirt's or Proxmox's number, or else the name. */
	char id[TENANT_NAME_SIZE];
	char container_id[CONTAINER_ID_SIZE]; /* within a pod, or empty */
	int vcpu;			      /* whose cgroup it is under libvirt, or NO_VCPU */
	int uid; /* of the user whose own systemd holds a rootless container, or 0 */
};

/* Returns false for a layout that is not known, and the kind is then TENANT_NONE. */
bool tenant_cgroup_parse(struct tenant_cgroup *found, const char *cgroup);

/* As JSON and recordings spell the kinds, up to a NULL. */
extern const char *const tenant_kind_ids[NR_TENANT_KINDS + 1];

int tenant_compare(const struct tenant *a, const struct tenant *b);

/*
 * The length of the part of a name that a new instance has too: a pod's, without the random
 * suffixes of its controller. It is 0 for a scope or a session, which no later run will have.
 */
size_t tenant_lasting_length(const struct tenant *tenant);
int tenant_compare_lasting(const struct tenant *a, const struct tenant *b);

/* Whether both are one tenant. The containers of a pod are, and two that have none are not. */
bool tenant_is_same(const struct tenant *a, const struct tenant *b);

/* Whether it holds programs that have nothing to do with each other, as a login session does. */
bool tenant_is_shared(const struct tenant *tenant);

#endif
