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

void window_add(struct window *window, const struct account *account, double least_ns)
{
	window->new = must(reallocarray(window->new, window->nr_new + 1, sizeof(*account)));
	account_copy(&window->new[window->nr_new++], account);
	account_add_copy(&window->new_sum, account);

	while (ns_without_oldest(window) >= least_ns) {
		if (!window->nr_old)
			turn_over(window);
		account_free(&window->old[--window->nr_old]);
	}
}

void window_sum(const struct window *window, struct account *sum)
{
	*sum = (struct account){};
	if (window->nr_old)
		account_copy(sum, &window->old[window->nr_old - 1]);
	if (window->nr_new)
		account_add_copy(sum, &window->new_sum);
}

void window_free(struct window *window)
{
	while (window->nr_old)
		account_free(&window->old[--window->nr_old]);
	while (window->nr_new)
		account_free(&window->new[--window->nr_new]);
	account_free(&window->new_sum);
	free(window->old);
	free(window->new);
}
