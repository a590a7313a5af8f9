// SPDX-License-Identifier: GPL-2.0-only
#include "account/window.h"

#include <stdlib.h>

#include "account/account.h"
#include "lib/fail.h"

static void turn_over(struct window *window)
{
	window->old = must(reallocarray(window->old, window->nr_new, sizeof(*window->old)));
	while (window->nr_new) {
		struct account *sum = &window->old[window->nr_old++];

		*sum = window->new[--window->nr_new];
		if (window->nr_old > 1)
			account_add_copy(sum, sum - 1);
	}
	account_free(&window->new_sum);
}

static double ns_without_oldest(const struct window *window)
{
	if (!window->nr_old)
		return window->new_sum.ns - window->new[0].ns;
	return window->new_sum.ns + (window->nr_old > 1 ? window->old[window->nr_old - 2].ns : 0);
}

/* The oldest is needed for nothing else, so it is not copied: the rest is added to it. */
static void sum_afresh(struct window *window)
{
	account_free(&window->sum);
	if (window->nr_old) {
		window->sum = window->old[window->nr_old - 1];
		window->old[window->nr_old - 1] = (struct account){};
	}
	if (window->nr_new)
		account_add_copy(&window->sum, &window->new_sum);
}

void window_add(struct window *window, struct account *account, double least_ns)
{
	bool dropped = false;

	window->new = must(reallocarray(window->new, window->nr_new + 1, sizeof(*account)));
	window->new[window->nr_new++] = *account;
	account_add_copy(&window->new_sum, account);

	for (; ns_without_oldest(window) >= least_ns; dropped = true) {
		if (!window->nr_old)
			turn_over(window);
		account_free(&window->old[--window->nr_old]);
	}
	if (dropped)
		sum_afresh(window);
	else
		account_add_copy(&window->sum, account);
	*account = (struct account){};
}

void window_free(struct window *window)
{
	while (window->nr_old)
		account_free(&window->old[--window->nr_old]);
	while (window->nr_new)
		account_free(&window->new[--window->nr_new]);
	account_free(&window->new_sum);
	account_free(&window->sum);
	free(window->old);
	free(window->new);
}
