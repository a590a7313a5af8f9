/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Neighbours that come and go, such as a build's compilers, are moved by moving what starts them.
 */
#ifndef ADVISE_SPAWNING_PARENT_H
#define ADVISE_SPAWNING_PARENT_H

#include "model/workload_report.h"

/* For how long @victim, a thread or the whole workload, ran beside the children of @parent. */
double beside_children_ns(const struct workload_report *workload, const struct thread_group *victim,
			  const struct actor *parent);

/* The living parent of several of @victim's neighbours, if they took @least_ns. Else NULL. */
const struct actor *find_spawning_parent(const struct workload_report *workload,
					 const struct thread_group *victim, double least_ns);

#endif
