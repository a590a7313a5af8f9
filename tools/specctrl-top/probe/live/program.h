/* SPDX-License-Identifier: GPL-2.0-only */
/* What our BPF programs have in common: mapped arrays, a clock, and ways to run them. */
#ifndef PROBE_LIVE_PROGRAM_H
#define PROBE_LIVE_PROGRAM_H

#include <bpf/libbpf.h>

#include "model/machine.h"
#include "model/workload.h"
#include "probe/root.h"

/* Maps the whole of a loaded BPF_F_MMAPABLE array. NULL sets errno. */
void *program_map(const struct bpf_map *map);
void program_unmap(const struct bpf_map *map, void *values);

/*
 * These run a program that is not attached: on this CPU, or by an IPI on another. They return its
 * result, or a negative errno, which is -ENXIO for a CPU that is offline.
 */
int program_run(const struct bpf_program *program, uint64_t argument);
int program_run_on(const struct bpf_program *program, int cpu);

/* Has a program give ids as @root's /proc does, which may be those of a namespace above ours. */
int program_use_ids_of(const struct bpf_program *init_reader, struct root *root);

/* That takes bpf_snprintf(), of Linux 5.13. */
bool program_can_name_functions(void);

/* Runs a program that leaves a function's name in @printed. Without one, @name is left alone. */
void program_name_function(const struct bpf_program *program, const char *printed, uint64_t address,
			   char *name, size_t size);

/* Ends the tool, when bpf() has refused what it allowed before. */
__noreturn void program_fail(const char *action);

/*
 * Returns whether to read a slot again, after @tries that an update disturbed. An update takes
 * nanoseconds, unless a hypervisor has stopped the CPU in the middle of it.
 */
bool program_retry_read(int tries);

/* Why a tracer that needs BTF failed to load or to attach with @err. */
enum untraced program_why_not(int err);

/* The clock that the programs read. */
uint64_t program_now(void);
uint64_t program_time_to_ours(uint64_t ns);

/* The programs know of one sibling. A CPU that has none, or several, is given itself. */
int program_sibling(const struct machine *machine, int cpu);

#endif
