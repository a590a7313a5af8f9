/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How the scheduler divides one CPU between two loads, by their policies, nice values and weights.
 */
#ifndef ADVISE_FIXES_RANK_H
#define ADVISE_FIXES_RANK_H

#include "advise/fixes/layout.h"

/*
 * The cgroup of @load that competes with @rival, or with a cgroup of that. Returns NULL where the
 * thread itself does.
 */
const struct quota *competing_cgroup(const struct layout *layout, const struct load *load,
				     const struct load *rival);

/*
 * For how long @load waits behind @rival for each second that it runs, if both always want the
 * CPU. The weights are as @fix, which may be NULL, leaves them. It is NAN if that is not known.
 */
double waits_behind(const struct layout *layout, const struct fix *fix, const struct load *load,
		    const struct load *rival);

/* Whether @load takes the CPU from @rival as soon as it wakes. */
bool preempts(const struct layout *layout, const struct load *load, const struct load *rival);

#endif
