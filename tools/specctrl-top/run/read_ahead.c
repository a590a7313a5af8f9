// SPDX-License-Identifier: GPL-2.0-only
#include "run/read_ahead.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>

#include "lib/fail.h"

#define QUEUE_SIZE 2

/* To wake the other thread costs a tenth of a step, so those without threads go several at once. */
#define BATCH_SIZE 6

/* Each interval allocates and frees as much again, which malloc would ask the kernel for. */
#define KEPT_BY_MALLOC (32 << 20)

struct batch {
	struct account steps[BATCH_SIZE];
	int nr_steps;
	struct gap gap; /* that follows the steps, if it has a cause */
	bool is_last;
};

/* Each thread keeps its own place, and the semaphores keep the two apart. */
static struct {
	struct batch batches[QUEUE_SIZE], next;
	sem_t free, filled;
	size_t nr_put;
	struct whole_run *whole;
} queue;

static void put(void)
{
	TEMP_FAILURE_RETRY(sem_wait(&queue.free));
	queue.batches[queue.nr_put++ % QUEUE_SIZE] = queue.next;
	queue.next = (struct batch){};
	sem_post(&queue.filled);
}

static void sum(struct account *interval)
{
	struct account *step = &queue.next.steps[queue.next.nr_steps];

	if (whole_run_sum(queue.whole, interval, step) &&
	    (++queue.next.nr_steps == BATCH_SIZE || step->workload))
		put();
}

static void put_gap(struct recorded_feed *recorded, const struct gap *gap)
{
	sum(NULL);
	queue.next.gap = *gap;
	put();
}

static void *read_all(void *feed)
{
	for (struct account interval; feed_next(feed, &interval);)
		sum(&interval);
	sum(NULL);
	queue.next.is_last = true;
	put();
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
	queue.whole = whole;
	recorded->tell_gap = put_gap;
	errno = pthread_create(&reader, NULL, read_all, &recorded->feed);
	if (errno)
		fail(EX_OSERR, "cannot start a thread to read %s: %m", recorded->path);

	for (size_t taken = 0; more; taken++) {
		struct batch *batch = &queue.batches[taken % QUEUE_SIZE];

		TEMP_FAILURE_RETRY(sem_wait(&queue.filled));
		for (int i = 0; i < batch->nr_steps; i++) {
			ns += batch->steps[i].ns;
			whole_run_judge(whole, &batch->steps[i]);
		}
		if (batch->gap.cause)
			whole_run_judge_gap(whole, &batch->gap);
		more = !batch->is_last;
		sem_post(&queue.free);
	}
	pthread_join(reader, NULL);
	return ns;
}
