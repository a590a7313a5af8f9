/* SPDX-License-Identifier: GPL-2.0-only */
/* For machines with no cpuidle driver: one of our own, with default idle's MWAIT as its state. */
#ifndef SPECCTRL_OWN_DRIVER_H
#define SPECCTRL_OWN_DRIVER_H

int own_driver_start(void);
void own_driver_stop(void);

#endif
