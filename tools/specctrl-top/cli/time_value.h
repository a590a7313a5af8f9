/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the value of --from or --to. */
#ifndef CLI_TIME_VALUE_H
#define CLI_TIME_VALUE_H

#include "run/options.h"

/*
 * Takes "90" and "1h30m", "03:10" and "03:10:20", "2026-12-26 03:10" and ISO 8601, and seconds
 * since 1970. Returns NULL, or what it expected instead.
 */
const char *value_time(const char *text, struct time_option *time);

#endif
