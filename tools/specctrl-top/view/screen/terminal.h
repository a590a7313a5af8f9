/* SPDX-License-Identifier: GPL-2.0-only */
/* Taking the terminal for ncurses, reading its keys, and giving it back however we end. */
#ifndef VIEW_SCREEN_TERMINAL_H
#define VIEW_SCREEN_TERMINAL_H

#include "lib/base.h"

#define KEY_ESCAPE	0x1b
#define KEY_CONTROL(c)	((c) - '@')
#define TERMINAL_NO_KEY (-1)
#define TERMINAL_GONE	(-2) /* it has hung up, or a signal asks us to end */

/* Returns false, with the terminal untouched, if it cannot address the cursor. */
bool terminal_open(void);
void terminal_close(void);

int terminal_fd(void);

/* Never waits. Follows a change of size, and stops for Ctrl-Z, on the way. */
int terminal_key(void);

#endif
