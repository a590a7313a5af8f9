// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/program.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "model/sample.h"
#include "probe/live/time_namespace.h"

#define QUICK_TRIES 100
#define SLOW_TRIES  1000
#define PAUSE_US    500

static size_t map_size(const struct bpf_map *map)
{
	return roundup((size_t)bpf_map__value_size(map), 8) * bpf_map__max_entries(map);
}

void *program_map(const struct bpf_map *map)
{
	void *values = mmap(NULL, map_size(map), PROT_READ | PROT_WRITE, MAP_SHARED,
			    bpf_map__fd(map), 0);

	return values == MAP_FAILED ? NULL : values;
}

void program_unmap(const struct bpf_map *map, void *values)
{
	if (values)
		munmap(values, map_size(map));
}

int program_run(const struct bpf_program *program, uint64_t argument)
{
	LIBBPF_OPTS(bpf_test_run_opts, call, .ctx_in = &argument, .ctx_size_in = sizeof(argument));

	return bpf_prog_test_run_opts(bpf_program__fd(program), &call) ? -errno : (int)call.retval;
}

int program_run_on(const struct bpf_program *program, int cpu)
{
	LIBBPF_OPTS(bpf_test_run_opts, call, .flags = BPF_F_TEST_RUN_ON_CPU, .cpu = cpu);

	return bpf_prog_test_run_opts(bpf_program__fd(program), &call) ? -errno : (int)call.retval;
}

/* NSpid has our id in that /proc's namespace, and in each below it. A /proc above ours has it. */
int program_use_ids_of(const struct bpf_program *init_reader, struct root *root)
{
	uint64_t levels_up = 0;
	char ids[512];

	if (!text_field(root_read(root, "proc/self/status"), "NSpid", ids, sizeof(ids)))
		return program_run(init_reader, UINT32_MAX);
	for (const char *c = ids; *c; c++)
		levels_up += *c == '\t';
	return program_run(init_reader, levels_up);
}

bool program_can_name_functions(void)
{
	return libbpf_probe_bpf_helper(BPF_PROG_TYPE_RAW_TRACEPOINT, BPF_FUNC_snprintf, NULL) > 0;
}

/* The kernel prints an address where it has no symbol, and that is not for us to pass on. */
void program_name_function(const struct bpf_program *program, const char *printed, uint64_t address,
			   char *name, size_t size)
{
	if (!bpf_program__autoload(program) || program_run(program, address) ||
	    text_after(printed, "0x"))
		return;
	text_copy(name, size, printed);
	name[strcspn(name, " .")] = '\0';
}

void program_fail(const char *action)
{
	fail(EX_OSERR,
	     "cannot %s through BPF any more (%m): see whether lockdown or a security policy has "
	     "changed, and start again",
	     action);
}

bool program_retry_read(int tries)
{
	if (tries >= QUICK_TRIES + SLOW_TRIES)
		return false;
	if (tries > QUICK_TRIES)
		usleep(PAUSE_US);
	return true;
}

enum untraced program_why_not(int err)
{
	if (err == -EPERM)
		return UNTRACED_DENIED;
	return access("/sys/kernel/btf/vmlinux", F_OK) ? UNTRACED_NO_BTF : UNTRACED_REFUSED;
}

uint64_t program_time_to_ours(uint64_t ns)
{
	return ns + monotonic_offset_ns();
}

uint64_t program_now(void)
{
	return clock_now() - monotonic_offset_ns();
}

int program_sibling(const struct machine *machine, int cpu)
{
	int sibling = machine->cpus[cpu].next_sibling;

	return machine->cpus[sibling].next_sibling == cpu ? sibling : cpu;
}
