/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changes to what tuned sets. Each is a child of the active profile, so that the rest of its tuning
 * stays. A fix that changes both the latency limit and the command line makes one child for both.
 */
#ifndef VIEW_FIXES_TUNED_TEXT_H
#define VIEW_FIXES_TUNED_TEXT_H

#include "view/fixes/step_text.h"

/* Whether tuned asks for less than @latency_us. UNKNOWN means that it holds a limit, which may. */
enum answer tuned_limit_is_below(const struct idle_model *idle, long latency_us);

/* Of the boot parameters that @fix removes, the mask of those that tuned's profile adds. */
unsigned int tuned_boot_params(const struct machine *machine, const struct fix *fix);

struct step_text tuned_latency_text(const struct report *report, const struct fix *fix,
				    long latency_us);
struct step_text tuned_boot_text(const struct report *report, const struct fix *fix);

#endif
