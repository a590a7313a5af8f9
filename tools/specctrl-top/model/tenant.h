/* SPDX-License-Identifier: GPL-2.0-only */
/* The pod, container, virtual machine or systemd unit that a thread belongs to. */
#ifndef MODEL_TENANT_H
#define MODEL_TENANT_H

#include "lib/base.h"

enum tenant_kind {
	TENANT_NONE,
	TENANT_POD,
	TENANT_CONTAINER,
	TENANT_VM,
	TENANT_UNIT,
	NR_TENANT_KINDS
};

struct tenant {
	enum tenant_kind kind;
	char name[128];	    /* for a pod, NAMESPACE/NAME */
	char container[64]; /* of a pod, or empty */
};

#endif
