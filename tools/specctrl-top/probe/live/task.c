// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/task.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

/* As proc(5) numbers the fields of stat. */
enum {
	STAT_STATE = 3,
	STAT_UTIME = 14,
	STAT_STIME = 15,
	STAT_PROCESSOR = 39
};

bool task_read(struct task *task, struct root *root, int pid, int tid)
{
	char *text = root_read(root, "proc/%d/task/%d/stat", pid, tid);
	/* A name may hold anything, parentheses too. */
	char *name = text ? strchr(text, '(') : NULL, *rest = text ? strrchr(text, ')') : NULL;
	uint64_t utime, stime;
	char *fields[STAT_PROCESSOR + 1];
	long cpu;

	if (!name || !rest || rest[1] != ' ')
		return false;
	*rest = '\0';
	rest += 2;
	for (int i = STAT_STATE; i <= STAT_PROCESSOR; i++)
		fields[i] = strsep(&rest, " ");
	if (!text_to_long(fields[STAT_PROCESSOR], 10, &cpu) || cpu >= CPU_LIMIT ||
	    !text_to_u64(fields[STAT_UTIME], 10, &utime) ||
	    !text_to_u64(fields[STAT_STIME], 10, &stime))
		return false;

	*task = (struct task){
		.thread = { .pid = pid, .tid = tid },
		.runnable = text_is(fields[STAT_STATE], "R"),
		.cpu = (int)cpu,
		.ticks = utime + stime,
	};
	text_set(task->thread.comm, name + 1);
	return true;
}

static enum control parse_control(const char *status, const char *key)
{
	static const struct {
		const char *words;
		enum control control;
	} meanings[] = {
		{ "thread mitigated", CONTROL_PRCTL },
		{ "thread force mitigated", CONTROL_FORCED },
		{ "globally mitigated", CONTROL_GLOBAL },
		{ "conditional disabled", CONTROL_PRCTL },
		{ "conditional force disabled", CONTROL_FORCED },
		{ "always disabled", CONTROL_GLOBAL },
	};
	char words[40] = "";

	text_field(status, key, words, sizeof(words));
	for_each_entry(meaning, meanings)
		if (text_is(words, meaning->words))
			return meaning->control;
	return CONTROL_OFF;
}

bool task_read_status(struct thread *thread, struct root *root, struct cpuset *allowed)
{
	static const char key[] = "\nCpus_allowed_list:\t";
	char *text = root_read(root, "proc/%d/task/%d/status", thread->pid, thread->tid);
	char *list = text ? strstr(text, key) : NULL;

	if (!list)
		return false;
	thread->ssbd = parse_control(text, "Speculation_Store_Bypass");
	thread->stibp = parse_control(text, "SpeculationIndirectBranch");
	list += strlen(key);
	return !allowed || !cpuset_parse_list(allowed, strsep(&list, "\n"));
}

static void add_id(const char *name, void *arg)
{
	struct id_list *list = arg;
	long id;

	if (!text_to_long(name, 10, &id))
		return;
	list->ids = must_grow(list->ids, list->count, sizeof(*list->ids));
	list->ids[list->count++] = (int)id;
}

void task_list(struct id_list *list, struct root *root, int pid)
{
	char path[32] = "proc";

	if (pid)
		snprintf(path, sizeof(path), "proc/%d/task", pid);
	free(list->ids);
	*list = (struct id_list){};
	root_list(root, path, add_id, list);
}
