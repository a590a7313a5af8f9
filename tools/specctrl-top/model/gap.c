// SPDX-License-Identifier: GPL-2.0-only
#include "model/gap.h"

#include <string.h>

void gaps_add(struct gaps *gaps, const struct gap *gap)
{
	struct gap *shortest = gaps->list;

	gaps->count++;
	gaps->ns += gap_ns(gap);
	gaps->has_damage |= gap->cause == GAP_DAMAGED;
	if (gaps->nr_listed == MAX_GAPS) {
		for_each_entry(listed, gaps->list)
			if (gap_ns(listed) < gap_ns(shortest))
				shortest = listed;
		if (gap_ns(gap) <= gap_ns(shortest))
			return;
		memmove(shortest, shortest + 1,
			(gaps->list + --gaps->nr_listed - shortest) * sizeof(*gap));
	}
	gaps->list[gaps->nr_listed++] = *gap;
}
