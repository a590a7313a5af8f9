/* SPDX-License-Identifier: GPL-2.0-only */
/* One step of a fix, as shell where there is a command for it, and else as a sentence. */
#ifndef VIEW_FIXES_STEP_TEXT_H
#define VIEW_FIXES_STEP_TEXT_H

#include "view/words/say.h"

/* Any of these may be NULL. */
struct step_text {
	const char *command, *undo_command;
	const char *by_hand, *undo_by_hand;
	const char *price;
	const char *lasts;	  /* for how long the command holds, and who will undo it */
	const char *keep_command; /* makes it hold after a reboot too */
};

/*
 * A saved tree or a recording may come from anyone, and people paste our commands as root. Only
 * plain text goes into them unquoted: letters, digits and @others, not cut to fit its @size bytes.
 */
bool is_plain(const char *text, size_t size, const char *others);
bool params_are_plain(const struct machine *machine, unsigned int params);

#endif
