/* SPDX-License-Identifier: GPL-2.0-only */
/* What two samples show of IBRS: observations for the idle model, and each CPU's status. */
#ifndef ACCOUNT_EVIDENCE_H
#define ACCOUNT_EVIDENCE_H

#include "account/interval.h"

/* What @sample has seen of its machine's idle states, and which were entered since @before. */
struct observations observe(const struct sample *before, const struct sample *sample);

/* Whether the bit was set while @cpu was in @state, throughout the interval. */
struct ibrs_status ibrs_while_idle(const struct interval *interval, int cpu, int state);

/* Whether it was set on an offline CPU: throughout, and at the end. */
struct ibrs_status ibrs_while_offline(const struct interval *interval, int cpu);
struct ibrs_status ibrs_offline_now(const struct interval *interval, int cpu);

#endif
