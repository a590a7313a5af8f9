// SPDX-License-Identifier: GPL-2.0-only
/* The active tuned profile, and the latency limit that it asks for. */
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/read.h"

#define MOST_PROFILES 32 /* read for one answer, so that a loop of includes ends */
#define SEPARATORS    " \t\n,;"

/* For trees that name a stock profile and leave its files out. */
static const struct {
	const char *name;
	long limit_us;
} stock[] = {
	{ "latency-performance", 3 },
	{ "network-latency", 3 },
	{ "cpu-partitioning", 3 },
	{ "realtime", 3 },
	{ "realtime-virtual-host", 3 },
	{ "realtime-virtual-guest", 3 },
	{ "hpc-compute", 3 },
	{ "postgresql", 1 },
	{ "mssql", 5 },
	{ "sap-hana", 70 },
};

/* A profile is a stack of names still to apply; the one nearest the top has the last word. */
struct profile_stack {
	char names[MOST_PROFILES][64];
	int depth;
};

static void push_names(struct profile_stack *stack, char *names)
{
	char *name;

	while ((name = strsep(&names, SEPARATORS)) && stack->depth < MOST_PROFILES)
		if (*name)
			text_copy(stack->names[stack->depth++], sizeof(stack->names[0]), name);
}

/* "cstate.id_no_zero:1|3": of the alternatives, only the plain number needs no tuned to read. */
static long parse_force_latency(char *value)
{
	long limit = LATENCY_UNKNOWN;

	if (!strcasecmp(value, "none"))
		return LATENCY_ANY;
	while (value && !text_to_long(text_trim(strsep(&value, "|")), 10, &limit))
		;
	return limit;
}

static char *read_profile(struct root *root, const char *name, bool stock_only)
{
	static const char *const folders[] = {
		"usr/lib/tuned/profiles",
		"usr/lib/tuned",
		"etc/tuned",
		"etc/tuned/profiles",
	};
	char *text = NULL;

	for (int i = stock_only ? 1 : ARRAY_SIZE(folders) - 1; i >= 0 && !text; i--)
		text = root_read(root, "%s/%s/tuned.conf", folders[i], name);
	return text;
}

static long profile_limit(struct root *root, char *names)
{
	struct profile_stack stack = { .depth = 0 };
	char name[sizeof(stack.names[0])], previous[sizeof(name)] = "";
	long limit = LATENCY_UNKNOWN;

	push_names(&stack, names);
	for (int i = 0; i < MOST_PROFILES && stack.depth && limit == LATENCY_UNKNOWN; i++) {
		char *text;

		text_set(name, stack.names[--stack.depth]);
		/* A local profile may include the stock one of its own name. */
		text = read_profile(root, name, text_is(name, previous));
		text_set(previous, name);

		for_each_entry(profile, stock)
			if (!text && text_is(name, profile->name))
				limit = profile->limit_us;
		for_each_line(value, text) {
			const char *key = text_trim(strsep(&value, "="));

			if (value && text_is(key, "include"))
				push_names(&stack, value);
			if (value && text_is(key, "force_latency"))
				limit = parse_force_latency(text_trim(value));
		}
	}
	return limit == LATENCY_UNKNOWN ? LATENCY_ANY : limit;
}

/* active_profile outlives the daemon, whose limit ends with it. */
static bool tuned_has_stopped(struct root *root)
{
	const char *text;
	long pid;

	if (root_is_live(root))
		return !text_to_long(root_read(root, "run/tuned/tuned.pid"), 10, &pid) ||
		       !root_read(root, "proc/%ld/comm", pid);
	text = root_read(root, "sos_commands/tuned/tuned-adm_active");
	return text && strstr(text, "not running");
}

void read_tuned(struct dma_latency *dma, struct root *root)
{
	char names[sizeof(dma->tuned_profile)];

	text_set(names, root_read(root, "etc/tuned/active_profile"));
	if (!*names)
		text_field(root_read(root, "sos_commands/tuned/tuned-adm_active"),
			   "Current active profile", names, sizeof(names));
	text_set(dma->tuned_profile, names);
	dma->tuned_limit_us = !*names || tuned_has_stopped(root) ? LATENCY_ANY :
								   profile_limit(root, names);
}
