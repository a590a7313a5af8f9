/* SPDX-License-Identifier: GPL-2.0-only */
/* Points the MWAIT states of the kernel's cpuidle driver at our enter function, and back. */
#ifndef SPECCTRL_TAKEOVER_H
#define SPECCTRL_TAKEOVER_H

int takeover_start(void);
void takeover_stop(void);

#endif
