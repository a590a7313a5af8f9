/* SPDX-License-Identifier: GPL-2.0-only */
/* A few sentences above the table say what its rows amount to, and what to run next. */
#ifndef SPECCTRL_SUMMARY_H
#define SPECCTRL_SUMMARY_H

#include <linux/cpumask.h>
#include <linux/seq_file.h>

#include "row.h"

struct summary {
	struct cpumask exposed;	      /* running beside an idle or offline sibling with IBRS on */
	struct cpumask maybe_exposed; /* likewise, where that sibling's IBRS is unknown */
	struct cpumask drifted;	      /* the latest reading had IBRS unlike the cache */
};

/* @summary must be zeroed. */
void summarize(struct summary *summary, const struct row *rows, unsigned int count);
void summary_show(struct seq_file *m, const struct summary *summary);

#endif
