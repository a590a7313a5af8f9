// SPDX-License-Identifier: GPL-2.0-only
#include "record/holders.h"

#include <stdlib.h>

#include "lib/text.h"
#include "record/field_macros.h"

#define BEFORE_PID " (pid "

struct holders_text {
	char holders[MAX_HOLDERS * 36];
	char pids[MAX_HOLDERS * 12];
};

#define OF struct holders_text
static const struct field text_fields[] = {
	FIELD(holders, TEXT),
	FIELD(pids, TEXT),
	{},
};

void holders_write_text(const struct dma_latency *dma, struct json_object *machine)
{
	struct json_object *object = json_object_object_get(machine, "dma");
	struct holders_text text = {};

	for (int i = 0; i < dma->nr_holders; i++) {
		const struct latency_holder *holder = &dma->holders[i];

		text_add(text.holders, ", ", "%s" BEFORE_PID "%d)", holder->comm, holder->pid);
		if (!holder_is_tuned(holder) && holder->pid != 1)
			text_add(text.pids, " ", "%d", holder->pid);
	}
	if (*text.holders)
		json_put(object, "holders", json_text(text.holders));
	if (*text.pids)
		json_put(object, "pids", json_text(text.pids));
}

static void parse_holders(struct dma_latency *dma, char *rest)
{
	char *mark;

	while (dma->nr_holders < MAX_HOLDERS && (mark = strstr(rest, BEFORE_PID))) {
		const char *comm = text_after(rest, ", ") ?: rest;
		long pid = strtol(mark + strlen(BEFORE_PID), &rest, 10);

		if (*rest++ != ')' || pid <= 0 || pid > INT_MAX)
			return;
		*mark = '\0';
		dma->holders[dma->nr_holders].pid = (int)pid;
		text_set(dma->holders[dma->nr_holders].comm, comm);
		dma->nr_holders++;
	}
}

bool holders_read_text(struct dma_latency *dma, struct json_object *machine, struct damage *damage)
{
	struct holders_text text;

	if (!fields_read(text_fields, ROWS(&text, 1), json_object_object_get(machine, "dma"),
			 damage))
		return damaged_in(damage, "dma");
	if (text.pids[strspn(text.pids, "0123456789 ")])
		return damaged(damage, "has \"%.40s\" for a list of process ids", text.pids);
	if (!dma->nr_holders)
		parse_holders(dma, text.holders);
	return true;
}
