// SPDX-License-Identifier: GPL-2.0-only
/* Reads the parameters of ibrs_off.ko. */
#include "lib/text.h"
#include "probe/read.h"

#define IBRS_OFF_PARAMETERS "sys/module/ibrs_off/parameters"

void read_ibrs_off_module(struct ibrs_off_module *module, struct root *root)
{
	enum answer enabled = text_to_answer(root_read(root, IBRS_OFF_PARAMETERS "/enabled"));
	struct cpuset states;

	*module = (struct ibrs_off_module){ .loaded = enabled != UNKNOWN,
					    .enabled = enabled == YES };
	if (!module->loaded)
		return;
	text_to_u64(root_read(root, IBRS_OFF_PARAMETERS "/changes"), 10, &module->changes);
	cpuset_parse_list(&module->cpus, root_read(root, IBRS_OFF_PARAMETERS "/cpus") ?: "");
	cpuset_parse_list(&states, root_read(root, IBRS_OFF_PARAMETERS "/states") ?: "");
	module->states = states.words[0] & (BIT(STATE_DEFAULT) - 1);
}
