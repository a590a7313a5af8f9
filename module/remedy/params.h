/* SPDX-License-Identifier: GPL-2.0-only */
/* /sys/module/ibrs_off/parameters/: the switches, and what they cover. */
#ifndef SPECCTRL_PARAMS_H
#define SPECCTRL_PARAMS_H

void params_start(void);
void params_set_states(unsigned long states);

#endif
