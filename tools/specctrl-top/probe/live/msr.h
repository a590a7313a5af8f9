/* SPDX-License-Identifier: GPL-2.0-only */
/* --hardware without the module: reading SPEC_CTRL through /dev/cpu/N/msr, by IPI. */
#ifndef PROBE_LIVE_MSR_H
#define PROBE_LIVE_MSR_H

#include "model/sample.h"
#include "probe/root.h"

/* A CPU whose device cannot be read gives no reading, and nor does one without the register. */
void msr_sample(struct sample *sample, struct root *root);

/* Fails unless some CPU's device can be opened. */
void msr_require(const struct machine *machine, struct root *root);

#endif
