/* SPDX-License-Identifier: GPL-2.0-only */
/* --hardware without the module: reading SPEC_CTRL through /dev/cpu/N/msr, by IPI. */
#ifndef PROBE_LIVE_MSR_H
#define PROBE_LIVE_MSR_H

#include "model/sample.h"
#include "probe/root.h"

/* Fails if the devices cannot be opened. A processor without the register gives no readings. */
void msr_sample(struct sample *sample, struct root *root);

#endif
