/* SPDX-License-Identifier: GPL-2.0-only */
/* What our BPF programs have in common: mapped arrays, a clock, and libbpf's messages. */
#ifndef PROBE_LIVE_PROGRAM_H
#define PROBE_LIVE_PROGRAM_H

#include <bpf/libbpf.h>

#include "model/machine.h"
#include "model/workload.h"

/* Silences libbpf, as a failure to load is ordinary here. SPECCTRL_DEBUG=1 lets it speak. */
void program_quiet_libbpf(void);

/* Maps the whole of a loaded BPF_F_MMAPABLE array. NULL sets errno. */
void *program_map(const struct bpf_map *map);
void program_unmap(const struct bpf_map *map, void *values);

/* Runs a program that is not attached, here and now. */
int program_run(const struct bpf_program *program, uint64_t argument);

/* Why a tracer that needs BTF failed to load or to attach with @err. */
enum untraced program_why_not(int err);

/* The clock that the programs read. */
uint64_t program_now(void);

/* The programs know of one sibling. A CPU that has none, or several, is given itself. */
int program_sibling(const struct machine *machine, int cpu);

#endif
