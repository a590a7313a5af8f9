// SPDX-License-Identifier: GPL-2.0-only
#include "record/qos_owners.h"

#include <stdlib.h>

#include "lib/text.h"
#include "record/field_macros.h"

#define BEFORE_PID " (pid "

struct qos_owners_text {
	char qos_owners[MAX_QOS_OWNERS * 36];
	char pids[MAX_QOS_OWNERS * 12];
};

#define OF struct qos_owners_text
static const struct field text_fields[] = {
	NAMED("holders", qos_owners, FIELD_TEXT),
	FIELD(pids, TEXT),
	{},
};

static void parse_qos_owners(struct dma_latency *dma, char *rest)
{
	char *mark;

	while (dma->nr_qos_owners < MAX_QOS_OWNERS && (mark = strstr(rest, BEFORE_PID))) {
		const char *comm = text_after(rest, ", ") ?: rest;
		long pid = strtol(mark + strlen(BEFORE_PID), &rest, 10);

		if (*rest++ != ')' || pid <= 0 || pid > INT_MAX)
			return;
		*mark = '\0';
		dma->qos_owners[dma->nr_qos_owners].pid = (int)pid;
		text_set(dma->qos_owners[dma->nr_qos_owners].comm, comm);
		dma->nr_qos_owners++;
	}
}

bool qos_owners_read_text(struct dma_latency *dma, struct json_object *machine,
			  struct damage *damage)
{
	struct qos_owners_text text;

	if (!fields_read(text_fields, ROWS(&text, 1), json_object_object_get(machine, "dma"),
			 damage))
		return damaged_in(damage, "dma");
	if (text.pids[strspn(text.pids, "0123456789 ")])
		return damaged(damage, "has \"%.40s\" for a list of process ids", text.pids);
	if (!dma->nr_qos_owners)
		parse_qos_owners(dma, text.qos_owners);
	return true;
}
