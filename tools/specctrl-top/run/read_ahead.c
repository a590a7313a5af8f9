// SPDX-License-Identifier: GPL-2.0-only
#include "run/read_ahead.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>

#include "lib/fail.h"

#define QUEUE_SIZE 2

/* Each interval allocates and frees as much again, which malloc would ask the kernel for. */
#define KEPT_BY_MALLOC (32 << 20)

/* It has a gap, or else an interval; the last has neither. */
struct item {
	struct gap gap;
	struct account interval;
};

/* Each thread keeps its own place, and the semaphores keep the two apart. */
static struct {
	struct item items[QUEUE_SIZE];
	sem_t free, filled;
	size_t nr_put;
} queue;

static void put(const struct item *item)
{
	TEMP_FAILURE_RETRY(sem_wait(&queue.free));
	queue.items[queue.nr_put++ % QUEUE_SIZE] = *item;
	sem_post(&queue.filled);
}

static void put_gap(struct recorded_feed *recorded, const struct gap *gap)
{
	put(&(struct item){ *gap });
}

static void *read_all(void *feed)
{
	for (struct item item = {}; feed_next(feed, &item.interval);)
		put(&item);
	put(&(struct item){});
	return NULL;
}

double read_ahead_into(struct whole_run *whole, struct recorded_feed *recorded)
{
	pthread_t reader;
	bool more = true;
	double ns = 0;

	mallopt(M_MMAP_THRESHOLD, KEPT_BY_MALLOC);
	mallopt(M_TRIM_THRESHOLD, KEPT_BY_MALLOC);
	sem_init(&queue.free, 0, QUEUE_SIZE);
	sem_init(&queue.filled, 0, 0);
	queue.nr_put = 0;
	recorded->tell_gap = put_gap;
	errno = pthread_create(&reader, NULL, read_all, &recorded->feed);
	if (errno)
		fail(EX_OSERR, "cannot start a thread to read %s: %m", recorded->path);

	for (size_t taken = 0; more; taken++) {
		struct item *item = &queue.items[taken % QUEUE_SIZE];

		TEMP_FAILURE_RETRY(sem_wait(&queue.filled));
		more = item->gap.cause || item->interval.nr_epochs;
		ns += item->interval.ns;
		if (item->gap.cause)
			whole_run_skip(whole, &item->gap);
		else if (more)
			whole_run_take(whole, &item->interval);
		sem_post(&queue.free);
	}
	pthread_join(reader, NULL);
	return ns;
}
