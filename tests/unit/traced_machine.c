// SPDX-License-Identifier: GPL-2.0-only
#include "traced_machine.h"

#include <stdio.h>
#include <stdlib.h>

#undef fail /* The tool has a function of the name of this macro of cmocka's. */
#include "lib/fail.h"

#define CORE_LOCK_SPINS traced.lock_spins
#include "thread_events.h"

struct traced_machine traced;
struct thread_tracer_state tracer;
static struct workload_time *interval;

static inline struct traced_cpu *traced_cpu(__u32 cpu)
{
	return cpu < (__u32)traced.reader.nr_cpus ? &traced.reader.cpus[cpu] : NULL;
}

static inline struct thread_details *details_of(__u32 thread)
{
	return &traced.reader.keys.details[THREAD_INDEX(thread)];
}

static inline struct spill *spill_of(__u64 interval_start)
{
	return &traced.reader.spills[STATS_OF(interval_start)];
}

static struct traced_thread *entry_of(int tid)
{
	return thread_of(tid ? NR_RESERVED_THREADS + tid : IDLE_INDEX);
}

static struct thread_answer start_interval(struct thread_reader *reader)
{
	uint64_t now = READ_ONCE(traced.now) / 2 * 2 + !STATS_OF(tracer.interval_start);

	now = MAX(now, tracer.interval_start + 1);
	WRITE_ONCE(tracer.interval_start, now);
	for (int index = 0; index < NR_THREADS; index++) {
		tracer.threads[index].interval_start = now;
		tracer.threads[index].notable_stall_ns = 0;
	}
	if (traced.while_reading)
		traced.while_reading();
	return (struct thread_answer){ now };
}

static struct thread_answer describe(struct thread_reader *reader, uint32_t thread)
{
	return (struct thread_answer){ .throttled_ns = traced.throttled_ns, .waiting = 1 };
}

void traced_start(int nr_cpus)
{
	struct thread_reader *reader = &traced.reader;

	memset(&tracer, 0, sizeof(tracer));
	traced = (struct traced_machine){ .now = 1000 * NSEC_PER_SEC, .lock_spins = UINT64_MAX };
	reader->keys.state = &tracer;
	reader->keys.details = must_calloc(NR_THREADS, sizeof(struct thread_details));
	reader->cpus = must(aligned_alloc(128, nr_cpus * sizeof(struct traced_cpu)));
	memset(reader->cpus, 0, nr_cpus * sizeof(struct traced_cpu));
	reader->spills = must_calloc(2, sizeof(struct spill));
	reader->nr_cpus = nr_cpus;
	reader->start_interval = start_interval;
	reader->describe = describe;
	thread_reader_init(reader, 30 * STEP_NS);
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		reader->cpus[cpu].watched = 1;
		reader->cpus[cpu].sibling = cpu ^ 1;
	}
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		traced_idle(cpu, C1);
	traced_sample(NULL);
}

int traced_stop(void **state)
{
	keys_free(&traced.reader.keys);
	free(traced.reader.keys.details);
	free(traced.reader.cpus);
	free(traced.reader.spills);
	workload_free(interval);
	interval = NULL;
	return 0;
}

void traced_birth(int tid, bool realtime)
{
	struct traced_thread *thread = entry_of(tid);

	*thread = (struct traced_thread){
		.task = tid,
		.interval_start = tracer.interval_start,
		.key = KEY(KEY_THREAD, thread - tracer.threads) | realtime * KEY_REALTIME,
		.claims = 1,
		.selected_until = tid % 2 ? 0 : FOREVER,
	};
	details_of(thread->key)->name = (struct thread_name){ tid, tid, tid };
}

static struct event begin(int cpu, uint64_t now)
{
	struct event event = { .now = now };

	if (!event_begin(&event, traced_cpu(cpu), cpu))
		abort();
	return event;
}

void traced_switch(int cpu, int tid, bool preempted)
{
	struct event event = begin(cpu, traced.now);
	struct traced_thread *next = entry_of(tid), *prev;
	struct turn last = thread_switches(&event, next->key);

	prev = thread_of(last.context.thread);
	if (preempted && prev->selected_until == FOREVER)
		wait_begin(prev, cpu, event.now, 0);
	thread_leaves(&event, last.context.thread);
	if (next->wait.since)
		wait_end(&event, next, last, traced.throttled_ns);
	event_end(&event);
}

void traced_wake(int cpu, int tid)
{
	if (entry_of(tid)->selected_until == FOREVER)
		wait_begin(entry_of(tid), cpu, traced.now, wait_joins(traced_cpu(cpu)));
}

void traced_migrate(int writer, int tid, int to)
{
	struct event event = begin(writer, traced.now);

	fence(event.cpu);
	join_interval(&event);
	if (entry_of(tid)->wait.since)
		wait_migrate(writer, entry_of(tid), to, later_of(event.now, event.interval_start),
			     event.interval_start, 0);
	event_end(&event);
}

static void set_context(int cpu, __u32 *layer, uint32_t key, uint64_t now)
{
	struct event event = begin(cpu, now);

	*layer = key;
	context_changes(&event, event.cpu->now.context.thread);
	event_end(&event);
}

void traced_idle(int cpu, int state)
{
	set_context(cpu, &traced.reader.cpus[cpu].mode, KEY(KEY_IDLE, state), traced.now);
}

void traced_hardirq(int cpu, uint32_t key, uint64_t now)
{
	set_context(cpu, &traced.reader.cpus[cpu].hardirq, key, now);
}

void traced_softirq(int cpu, uint32_t key)
{
	set_context(cpu, &traced.reader.cpus[cpu].softirq, key, traced.now);
}

const struct workload_time *traced_sample(struct workload_time **sum)
{
	workload_free(interval);
	interval = must_calloc(1, sizeof(*interval));
	thread_reader_read(&traced.reader, interval);
	if (sum)
		workload_add(sum, interval);
	return interval;
}
