/* SPDX-License-Identifier: GPL-2.0-only */
/* The SPEC_CTRL register and the names of its bits. */
#ifndef MODEL_SPEC_CTRL_H
#define MODEL_SPEC_CTRL_H

#include "lib/base.h"

#define MSR_SPEC_CTRL  0x48
#define SPEC_CTRL_IBRS 1ULL
#define SPEC_CTRL_SSBD 4ULL

/* Returns the bit of that name, or 0. */
uint64_t spec_ctrl_bit(const char *name);

/* Writes "IBRS,SSBD", or "-" for no bits. */
void spec_ctrl_names(char *to, size_t size, uint64_t value);

#endif
