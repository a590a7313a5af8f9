/* SPDX-License-Identifier: GPL-2.0-only */
/* The files in /sys/module/ibrs_off/parameters switch the module, and say what it covers. */
#ifndef SPECCTRL_PARAMS_H
#define SPECCTRL_PARAMS_H

void params_start(void);
void params_set_states(unsigned long states);

#endif
