/* SPDX-License-Identifier: GPL-2.0-only */
/* What a saved machine leaves open, and the one command that would settle it. */
#ifndef VIEW_REPORT_SAVED_TEXT_H
#define VIEW_REPORT_SAVED_TEXT_H

#include "view/words/say.h"

/* The reasons that only a saved machine has. */
const char *saved_reason_text(const struct report *report);

/*
 * A sentence to follow the reason. It is NULL unless the machine is saved and the verdict unknown.
 */
const char *saved_next_step_text(const struct report *report);

/* Notes, each of which is NULL where it does not apply or is the reason itself. */
const char *saved_cpus_note(const struct report *report);
const char *saved_since_boot_note(const struct report *report);
const char *saved_verdict_note(const struct report *report);
const char *saved_limits_note(const struct report *report);

/* Settings that slow threads on any processor. On a running machine, their effects are seen. */
const char *saved_ssbd_note(const struct report *report);
const char *saved_stibp_note(const struct report *report);
const char *saved_polling_note(const struct report *report);
const char *saved_split_cores_note(const struct report *report);

#endif
