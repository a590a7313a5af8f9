/* SPDX-License-Identifier: GPL-2.0-only */
/* Each kind of finding, and the notes. Each adds to the report what it finds among the victims. */
#ifndef ADVISE_FINDINGS_H
#define ADVISE_FINDINGS_H

#include "advise/report.h"

void find_idle_ibrs(struct report *report);
void find_offline_ibrs(struct report *report);
void find_drift(struct report *report);
void find_kernel_ibrs(struct report *report);
void find_guest_ibrs(struct report *report);
void find_self_ibrs(struct report *report);
void find_task_controls(struct report *report);

/* Why the verdict cannot be clear, or NULL. */
const char *find_doubt(struct report *report);
const char *find_guest_doubt(struct report *report);

const char *note_guest_harmless(struct report *report);
const char *note_guest_unsampled(struct report *report);

const char *say_why_clear(struct report *report);
void add_notes(struct report *report);

#endif
