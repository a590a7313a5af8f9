// SPDX-License-Identifier: GPL-2.0-only
#include "probe/describe.h"

#include "probe/read.h"
#include "probe/saved/report.h"

void machine_read_global_settings(struct machine *machine, struct root *root)
{
	read_ibrs_off_module(&machine->ibrs_off_module, root);
	read_dma_latency(machine, root);
}

void machine_read_settings(struct machine *machine, struct root *root)
{
	read_cpu_limits(machine, root);
	read_tuned(machine, root);
	read_owners(machine, root);
	machine_read_global_settings(machine, root);
}

static void read_shape(struct machine *machine, struct root *root)
{
	read_topology(machine, root);
	read_idle_states(machine, root);
	machine_read_settings(machine, root);
}

void machine_read(struct machine *machine, struct root *root)
{
	*machine = (struct machine){ .live = root_is_live(root), .dma.limit_us = LATENCY_UNKNOWN };
	if (!machine->live)
		enter_saved_report(root);
	read_processor(machine, root);
	read_kernel(machine, root);
	read_kernel_features(machine, root);
	read_boot_tool(machine, root);
	read_shape(machine, root);
	read_core_promise(machine, root);
}

void machine_read_again(struct machine *machine, struct root *root, const struct machine *old)
{
	*machine = *old;
	*machine->gaps = '\0';
	machine->nr_states = 0;
	memset(machine->states, 0, sizeof(machine->states));
	read_shape(machine, root);
}
