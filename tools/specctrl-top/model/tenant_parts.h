/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums a tenant's small threads in a list of parts, so that together they are named. */
#ifndef MODEL_TENANT_PARTS_H
#define MODEL_TENANT_PARTS_H

#include "model/thread_group.h"

/*
 * These return a list for the caller to free, the largest first. This one sums each tenant's
 * threads but those that took a good part of its time, and leaves @group's own tenant apart.
 */
struct actor_times parts_sum_small(const struct actor_times *parts,
				   const struct thread_group *group);

/* This keeps @most names, sums what follows for as many tenants, and makes the rest ACTOR_OTHER. */
struct actor_times parts_cut(const struct actor_times *parts, size_t most);

/* The actor that a part of such a list stands for. It may be put in @spare. */
const struct actor *part_actor(const struct actor_time *part, struct actor *spare);

#endif
