/* SPDX-License-Identifier: GPL-2.0-only */
/* What our BPF programs have in common: mapped arrays, a clock, and libbpf's messages. */
#ifndef PROBE_LIVE_PROGRAM_H
#define PROBE_LIVE_PROGRAM_H

#include <bpf/libbpf.h>

#include "model/machine.h"

/* Silences libbpf, as a failure to load is ordinary here. SPECCTRL_DEBUG=1 lets it speak. */
void program_quiet_libbpf(void);

/* Maps the whole of a loaded BPF_F_MMAPABLE array. NULL sets errno. */
void *program_map(const struct bpf_map *map);
void program_unmap(const struct bpf_map *map, void *values);

/* The clock that the programs read. */
uint64_t program_now(void);

/* The programs know of one sibling. A CPU that has none, or several, is given itself. */
int program_sibling(const struct machine *machine, int cpu);

#endif
