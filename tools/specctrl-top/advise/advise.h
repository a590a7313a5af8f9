/* SPDX-License-Identifier: GPL-2.0-only */
/* Judging an account, and comparing two. */
#ifndef ADVISE_ADVISE_H
#define ADVISE_ADVISE_H

#include "model/diff.h"
#include "model/report.h"

/* Takes over @account. */
struct report *report_new(struct account *account, const struct scope *scope);

/* The same verdict, for one who judges many accounts and needs no findings. */
struct report *report_in_brief(struct account *account, const struct scope *scope);

/* Takes over @history too. With @by_minute, the whole is affected if any minute of it is. */
struct report *report_with_history(struct account *account, const struct scope *scope,
				   struct history *history, bool by_minute);

/* Takes over all their reports. */
struct diff *diff_new(struct compared_run *before, struct compared_run *after);
void diff_free(struct diff *diff);

#endif
