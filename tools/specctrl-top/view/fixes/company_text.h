/* SPDX-License-Identifier: GPL-2.0-only */
/* Who is already on some CPUs, for the price of a fix that sends work there. */
#ifndef VIEW_FIXES_COMPANY_TEXT_H
#define VIEW_FIXES_COMPANY_TEXT_H

#include "view/words/say.h"

/* "vcpu0 (pid 7) on CPU 4 and 2 more": those who are kept to the cores of @cpus; or NULL. */
const char *say_residents(const struct report *report, const struct cpuset *cpus);

/* "nothing else ran there, and nobody is pinned there" */
const char *say_company(const struct report *report, const struct fix *fix);

#endif
