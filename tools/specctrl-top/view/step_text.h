/* SPDX-License-Identifier: GPL-2.0-only */
/* One step of a fix, as shell where there is a command for it, and else as a sentence. */
#ifndef VIEW_STEP_TEXT_H
#define VIEW_STEP_TEXT_H

#include "view/say.h"

/* Any of these may be NULL. */
struct step_text {
	const char *command, *undo_command;
	const char *by_hand, *undo_by_hand;
	const char *price;
};

#endif
