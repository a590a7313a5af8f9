/* SPDX-License-Identifier: GPL-2.0-only */
/* Judges each tenant of a workload as a whole, and finds who hurt whom. */
#ifndef ADVISE_TENANTS_H
#define ADVISE_TENANTS_H

#include "model/report.h"

/* The threads must have been judged. */
void judge_tenants(const struct report *report);

#endif
