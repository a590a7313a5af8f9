/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps a file of metrics up to date, for node_exporter's textfile collector. */
#ifndef RUN_EXPORT_H
#define RUN_EXPORT_H

#include "run/options.h"

/* Runs until a signal or -n ends it. Returns false if the last update or sample failed. */
bool export_metrics(const struct options *options);

#endif
