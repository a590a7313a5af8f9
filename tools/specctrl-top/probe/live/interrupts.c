// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/interrupts.h"

#include "lib/text.h"

/* As in arch/x86/include/asm/irq_vectors.h. */
static const char *const vectors[NR_VECTORS] = {
	[0xec] = "local_timer",		 [0xf4] = "deferred_error_apic", [0xf6] = "irq_work",
	[0xf7] = "x86_platform_ipi",	 [0xf9] = "threshold_apic",	 [0xfa] = "thermal_apic",
	[0xfb] = "call_function_single", [0xfc] = "call_function",	 [0xfd] = "reschedule",
};

const char *vector_name(int vector)
{
	return vector >= 0 && vector < NR_VECTORS ? vectors[vector] : NULL;
}

void irq_name(struct root *root, int irq, char *name, size_t size)
{
	text_copy(name, size, root_read(root, "sys/kernel/irq/%d/actions", irq) ?: "");
	if (!*name)
		text_append(name, size, "", "irq/%d", irq);
}
