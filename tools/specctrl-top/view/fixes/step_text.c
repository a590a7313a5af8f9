// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/step_text.h"

#include <ctype.h>

bool is_plain(const char *text, size_t size, const char *others)
{
	for (const char *c = text; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr(others, *c))
			return false;
	return *text && strlen(text) < size - 1;
}

bool params_are_plain(const struct machine *machine, unsigned int params)
{
	for (int id = 0; id < NR_BOOT_PARAMS; id++) {
		const struct boot_param *param = &machine->boot[id];

		if (params & BIT(id) && !is_plain(param->typed, sizeof(param->typed), " ._-=,+"))
			return false;
	}
	return true;
}
