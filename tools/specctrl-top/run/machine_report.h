/* SPDX-License-Identifier: GPL-2.0-only */
/* One report on a machine: on an interval of a running one, or on the files of a saved one. */
#ifndef RUN_MACHINE_REPORT_H
#define RUN_MACHINE_REPORT_H

#include "run/options.h"

struct report *machine_report(const struct options *options);

#endif
