// SPDX-License-Identifier: GPL-2.0-only
#include "probe/gaps.h"

#include <errno.h>
#include <stdio.h>

#include "lib/text.h"

void note_gap(struct machine *machine, struct root *root, const char *text)
{
	static const char more[] = "and more";
	char gap[200];

	if (text)
		snprintf(gap, sizeof(gap), "/%.120s (cannot make sense of \"%.24s\")",
			 root_last_path(root), text);
	else
		snprintf(gap, sizeof(gap), "/%.120s (%s)", root_last_path(root),
			 errno == ENOENT  ? "missing" :
			 errno == ENODATA ? "empty" :
					    strerror(errno));
	text_make_printable(gap);

	if (strstr(machine->gaps, gap) || strstr(machine->gaps, more))
		return;
	if (strlen(machine->gaps) + strlen(gap) + sizeof(more) + 4 > sizeof(machine->gaps))
		text_set(gap, more);
	text_add(machine->gaps, ", ", "%s", gap);
}
