// SPDX-License-Identifier: GPL-2.0-only
#include "model/selectors.h"

#include "lib/text.h"

void selectors_name(const struct workload_selectors *selectors, char *name, size_t size)
{
	*name = '\0';
	for (size_t i = 0; i < selectors->nr_pids; i++)
		text_append(name, size, " ", "-p %d", selectors->pids[i]);
	for (size_t i = 0; i < selectors->nr_tids; i++)
		text_append(name, size, " ", "--tid %d", selectors->tids[i]);
	for (size_t i = 0; i < selectors->nr_comms; i++)
		text_append(name, size, " ", "--comm %.*s", COMM_SIZE - 1, selectors->comms[i]);
	for (size_t i = 0; i < selectors->nr_cgroups; i++)
		text_append(name, size, " ", "--cgroup %s", selectors->cgroups[i]);
	if (selectors->threads)
		text_append(name, size, " ", "--threads");
	text_make_printable(name);
}
