/* SPDX-License-Identifier: GPL-2.0-only */
/* What each setting's step is in the shell, and how long it lasts. */
#ifndef VIEW_FIXES_FIX_STEPS_H
#define VIEW_FIXES_FIX_STEPS_H

#include "view/fixes/step_text.h"

struct step_text step_text(const struct report *report, const struct fix *fix,
			   const struct step *step);

#endif
