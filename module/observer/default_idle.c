// SPDX-License-Identifier: GPL-2.0-only
/*
 * rq->idle_state says whether cpuidle is in use, but modules cannot reach it; the stack says so
 * too. A CPU comes here when it first enters state 1, and when cpuidle is paused or resumed.
 */
#include <linux/stacktrace.h>

#include "../enter_function.h"
#include "default_idle.h"

/* This covers our frames, the tracepoint's iterator and the call site, with some to spare. */
#define FRAMES 6

DEFINE_PER_CPU(struct call_site, state1_site);

void default_idle_identify(unsigned long key)
{
	struct call_site *site = this_cpu_ptr(&state1_site);
	unsigned long callers[FRAMES];
	unsigned int count = 0;

#ifdef CONFIG_STACKTRACE
	count = stack_trace_save(callers, FRAMES, 0);
#endif
	site->key = key;
	site->is_default = false;
	while (count-- && !site->is_default)
		site->is_default = function_is((void *)callers[count], "default_idle_call");
}
