/* SPDX-License-Identifier: GPL-2.0-only */
/* The flight recorder's series, in Prometheus's text format. */
#ifndef VIEW_DATA_FLIGHT_METRICS_H
#define VIEW_DATA_FLIGHT_METRICS_H

#include <stdio.h>

#include "model/flight_health.h"

void flight_metrics_print(const struct flight_health *health, FILE *out);

#endif
