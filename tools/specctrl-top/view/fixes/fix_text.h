/* SPDX-License-Identifier: GPL-2.0-only */
/* A fix in words and as commands. The ids are for programs, and never change. */
#ifndef VIEW_FIXES_FIX_TEXT_H
#define VIEW_FIXES_FIX_TEXT_H

#include "view/words/say.h"

/* The commands are for a root shell. They, the boot parameters and @lasts may be NULL. */
struct fix_text {
	const char *id, *text, *price;
	const char *command, *undo_command;
	const char *boot_add, *boot_remove, *boot_command;
	const char *lasts, *keep_command;
	const char *undo; /* the same as undo_command where that undoes all of it, and else prose */
};

struct fix_text fix_text(const struct report *report, const struct finding *finding,
			 const struct fix *fix);

#endif
