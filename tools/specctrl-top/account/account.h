/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples to accounts, and accounts to their sum. Every report is made of what these give. */
#ifndef ACCOUNT_ACCOUNT_H
#define ACCOUNT_ACCOUNT_H

#include "model/account.h"

/* @before and @after are neighbours: nothing was sampled between them. They may be the same. */
void account_between(struct account *account, const struct sample *before,
		     const struct sample *after);

/* Adds the time that followed @sum, and frees @later. A zeroed account is the sum of nothing. */
void account_add(struct account *sum, struct account *later);

/* These leave their last argument as it is. */
void account_copy(struct account *to, const struct account *from);
void account_add_copy(struct account *sum, const struct account *later);

#endif
