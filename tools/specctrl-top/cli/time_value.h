/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the value of --from or --to. */
#ifndef CLI_TIME_VALUE_H
#define CLI_TIME_VALUE_H

#include "run/options.h"

/* specctrl-top(8) has the forms. Returns NULL, or what it expected instead. */
const char *value_time(const char *text, struct time_option *time);

#endif
