/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a machine's description from its files, whether it is running or saved. */
#ifndef PROBE_DESCRIBE_H
#define PROBE_DESCRIBE_H

#include "model/machine.h"
#include "probe/root.h"

/* A saved machine may lie anywhere below @root, which is then moved down to it. */
void machine_read(struct machine *machine, struct root *root);

/* After hotplug or a new idle driver. What only a reboot changes is taken from @old. */
void machine_read_again(struct machine *machine, struct root *root, const struct machine *old);

/* Reads again what a user can change without hotplug or a new idle driver. */
void machine_read_settings(struct machine *machine, struct root *root);

/* The part of that whose cost does not grow with the number of CPUs. */
void machine_read_global_settings(struct machine *machine, struct root *root);

#endif
