/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading a tenant's name from the files that its manager keeps on the node. It opens no socket. */
#ifndef PROBE_TENANT_FILES_H
#define PROBE_TENANT_FILES_H

#include "model/tenant.h"
#include "probe/root.h"

/*
 * Puts in @tenant as much of the name as the files give, and leaves the rest. Returns whether that
 * was all of it.
 */
bool tenant_read_name(struct tenant *tenant, struct root *root, const struct tenant_cgroup *cgroup);

#endif
