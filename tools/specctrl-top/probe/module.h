/* SPDX-License-Identifier: GPL-2.0-only */
/* What spec_ctrl_msrs.ko shows in debugfs or sysfs, and what RHEL's file of that name shows. */
#ifndef PROBE_MODULE_H
#define PROBE_MODULE_H

#include "model/sample.h"
#include "probe/root.h"

/*
 * Adds to @sample and to its machine, and sets its SOURCE_MODULE status. With @hardware the module
 * first reads the register on every online CPU, by IPI. Returns whether that was done.
 */
bool module_sample(struct sample *sample, struct root *root, bool hardware);

#endif
