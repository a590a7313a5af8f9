// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/time_namespace.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/clock.h"
#include "lib/text.h"
#include "probe/live/task.h"

static int64_t read_offset(const char *clock)
{
	FILE *file = fopen("/proc/self/timens_offsets", "re");
	int64_t offset = 0;
	char line[80], *end;

	if (!file)
		return 0;
	while (fgets(line, sizeof(line), file)) {
		if (!text_after(line, clock))
			continue;
		offset = strtoll(text_after(line, clock), &end, 10) * (int64_t)NSEC_PER_SEC;
		offset += strtoll(end, NULL, 10);
	}
	fclose(file);
	return offset;
}

int64_t monotonic_offset_ns(void)
{
	static int64_t offset;
	static bool known;

	if (!known)
		offset = read_offset("monotonic");
	known = true;
	return offset;
}

struct boottime_offsets {
	int64_t clock_ns; /* of our CLOCK_BOOTTIME */
	int64_t start_ns; /* of the start times in /proc */
};

struct newborn {
	struct root *root;
	struct task task;
};

static void *read_newborn(void *arg)
{
	struct newborn *newborn = arg;

	return task_read_self(&newborn->task, newborn->root) ? newborn : NULL;
}

/* Early kernels with time namespaces, as 5.10, leave start times alone. A new thread tells. */
static bool start_times_are_shifted(struct root *root, int64_t offset_ns)
{
	struct newborn newborn = { root };
	void *was_read = NULL;
	pthread_t thread;
	int64_t age_ns;

	if (!pthread_create(&thread, NULL, read_newborn, &newborn))
		pthread_join(thread, &was_read);
	age_ns = (int64_t)(clock_read(CLOCK_BOOTTIME) - newborn.task.born * (uint64_t)TICK_NS);
	return !was_read || llabs(age_ns) <= llabs(age_ns - offset_ns);
}

static const struct boottime_offsets *boottime_offsets(struct root *root)
{
	static struct boottime_offsets offsets;
	static bool known;

	if (!known) {
		offsets.clock_ns = read_offset("boottime");
		if (offsets.clock_ns && start_times_are_shifted(root, offsets.clock_ns))
			offsets.start_ns = offsets.clock_ns;
	}
	known = true;
	return &offsets;
}

uint64_t start_ticks(struct root *root, uint64_t boottime_ns)
{
	return (boottime_ns + boottime_offsets(root)->start_ns) / (uint64_t)TICK_NS;
}

uint64_t start_ticks_now(struct root *root)
{
	int64_t offset_ns = boottime_offsets(root)->clock_ns;

	return start_ticks(root, clock_read(CLOCK_BOOTTIME) - offset_ns);
}
