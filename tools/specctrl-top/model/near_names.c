// SPDX-License-Identifier: GPL-2.0-only
#include "model/near_names.h"

#include <ctype.h>

#include "lib/text.h"

#define SHORTEST_PART	 3
#define LETTERS_PER_SLIP 3
#define MOST_SLIPS	 2

static bool is_within(const char *a, const char *b, int slips)
{
	while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) {
		a++;
		b++;
	}
	if (!*a || !*b)
		return (int)(strlen(a) + strlen(b)) <= slips;
	return slips && (is_within(a + 1, b, slips - 1) || is_within(a, b + 1, slips - 1) ||
			 is_within(a + 1, b + 1, slips - 1));
}

static bool holds(const char *whole, const char *part)
{
	return strlen(part) >= SHORTEST_PART && strcasestr(whole, part);
}

void near_names_consider(struct workload_time *workload, const struct workload_selectors *selectors,
			 const char *comm)
{
	if (strstr(workload->near_names, comm) ||
	    strlen(workload->near_names) + strlen(", ") + strlen(comm) >=
		    sizeof(workload->near_names))
		return;
	for (size_t i = 0; i < selectors->nr_comms; i++) {
		const char *typed = selectors->comms[i];
		int slips = MIN((int)strlen(typed) / LETTERS_PER_SLIP, MOST_SLIPS);

		if (holds(comm, typed) || holds(typed, comm) || is_within(typed, comm, slips)) {
			text_add(workload->near_names, ", ", "%s", comm);
			return;
		}
	}
}
