/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists this machine's tenants, for people and for the shell's completion. */
#ifndef RUN_TENANT_LIST_H
#define RUN_TENANT_LIST_H

#include "run/options.h"

/* Each line has a selector's option, a name that it takes and a cgroup, with tabs. Returns 0. */
int tenant_list_print(const struct options *options);

#endif
