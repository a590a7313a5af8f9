/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading who has a claim on each CPU, and the machine-wide settings. It disturbs no CPU. */
#ifndef PROBE_LIVE_SURVEY_H
#define PROBE_LIVE_SURVEY_H

#include "model/machine.h"
#include "model/survey.h"
#include "probe/root.h"

/* This looks at every thread, so its cost grows with the machine. It leaves our own share at 0. */
void survey_read(struct survey *survey, struct root *root, const struct machine *machine);

/* These are its parts. */
void residents_read(struct survey *survey, struct root *root, const struct machine *machine);
void kubelet_read(struct survey *survey, struct root *root);

#endif
