/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sum of the latest accounts. Accounts add but do not subtract, so the window is two stacks:
 * new accounts join a running sum, and old ones are summed from the newest back when one must go.
 */
#ifndef ACCOUNT_WINDOW_H
#define ACCOUNT_WINDOW_H

#include "model/account.h"

struct window {
	struct account sum; /* of all that it holds */

	/* Each is the sum of itself and all newer ones here. The oldest is last, and is in @sum. */
	struct account *old;
	size_t nr_old;
	struct account *new; /* the oldest is first */
	size_t nr_new;
	struct account new_sum;
};

/* Takes over @account, and drops the oldest for as long as @least_ns would be left. */
void window_add(struct window *window, struct account *account, double least_ns);

void window_free(struct window *window);

#endif
