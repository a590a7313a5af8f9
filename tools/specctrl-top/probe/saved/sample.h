/* SPDX-License-Identifier: GPL-2.0-only */
/* The one sample that a saved machine gives. */
#ifndef PROBE_SAVED_SAMPLE_H
#define PROBE_SAVED_SAMPLE_H

#include "model/sample.h"
#include "probe/root.h"

/* Adds to a copy of @machine what specctrl's own module and tool left in the report. */
struct sample *saved_sample(const struct machine *machine, struct root *root);

#endif
