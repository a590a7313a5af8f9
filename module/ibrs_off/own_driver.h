/* SPDX-License-Identifier: GPL-2.0-only */
/* A machine with no cpuidle driver gets ours, whose one state is the MWAIT of default idle. */
#ifndef SPECCTRL_OWN_DRIVER_H
#define SPECCTRL_OWN_DRIVER_H

int own_driver_start(void);
void own_driver_stop(void);

#endif
