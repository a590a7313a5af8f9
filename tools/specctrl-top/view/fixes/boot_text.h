/* SPDX-License-Identifier: GPL-2.0-only */
/* A fix's change to the kernel's command line: as words, and as a command for that system. */
#ifndef VIEW_FIXES_BOOT_TEXT_H
#define VIEW_FIXES_BOOT_TEXT_H

#include "view/fixes/step_text.h"

/* These are NULL where there are no such words. */
const char *boot_params_added(const struct fix *fix);
const char *boot_params_removed(const struct machine *machine, const struct fix *fix);

/* What the command cannot do is said in a sentence. @id names the files that it creates. */
struct step_text boot_text(const struct report *report, const struct fix *fix, const char *id);

#endif
