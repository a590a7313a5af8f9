/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the kernel's command line as the kernel does. */
#ifndef PROBE_CMDLINE_H
#define PROBE_CMDLINE_H

#include "model/boot_params.h"

/* Consumes @line. Nothing else of it is kept: command lines hold secrets. */
void cmdline_parse(struct boot_param params[NR_BOOT_PARAMS], char *line);

#endif
