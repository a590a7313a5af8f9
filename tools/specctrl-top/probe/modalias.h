/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the processor's modalias, which unlike /proc/cpuinfo interrupts no CPU. */
#ifndef PROBE_MODALIAS_H
#define PROBE_MODALIAS_H

#include "probe/root.h"

struct modalias {
	bool intel, amd; /* Hygon counts as AMD */
	long family, model;
	bool mwait, hypervisor, spec_ctrl;
	bool eibrs; /* or AMD's AutoIBRS */
};

/* Returns false if the file is missing, or is not that of an x86 processor. */
bool modalias_read(struct modalias *cpu, struct root *root);

#endif
