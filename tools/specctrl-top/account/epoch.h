/* SPDX-License-Identifier: GPL-2.0-only */
/* Epochs: when two descriptions of a machine are the same, and what describes a change. */
#ifndef ACCOUNT_EPOCH_H
#define ACCOUNT_EPOCH_H

#include "model/account.h"

/* Whether they agree in all that the idle model reads, and so in what they make of any time. */
bool same_description(const struct machine *a, const struct machine *b);

/*
 * Appends an epoch to @account. If @earlier is another description, it takes its stricter limits.
 */
struct epoch *epoch_start(struct account *account, const struct machine *machine,
			  const struct machine *earlier, const struct observations *seen);

/* Adds @row to the victim's row with the same key. Victims take turns, in rising order. */
void epoch_add_row(struct epoch *epoch, int cpu, const struct row *row);

/* Makes a copy of @epoch the last of @account, joined with any of the same description. */
void epoch_append(struct account *account, const struct epoch *epoch);

#endif
