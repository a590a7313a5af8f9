// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/sleep_tracer.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/interrupts.h"
#include "probe/live/program.h"
#include "probe/live/refusal.h"
#include "sleep_key.h"
#include "thread_selection.h"

/* It needs the types above. */
#include "sleeps.skel.h"

#define ROWS_PER_CPU 1024

_Static_assert(NR_SLEEP_EDGES == MAX_SLEEP_BINS, "the tracer has an edge for each bin");

struct sleep_tracer {
	struct root *root;
	struct sleeps_bpf *bpf;
	enum untraced untraced;
	char refusal[REFUSAL_SIZE];
	struct sleep_slot *slots;
	int nr_cpus;
	struct bpf_link *vectors[NR_VECTORS];
	uint64_t lost;

	/* These have room for all that a map can hold. */
	struct sleep_key *keys;
	struct sleep_sums *sums;
	uint32_t most_rows;
};

static int load(struct sleep_tracer *tracer)
{
	struct sleeps_bpf *bpf;
	int err;

	tracer->nr_cpus = libbpf_num_possible_cpus();
	if (tracer->nr_cpus < 0)
		return tracer->nr_cpus;
	bpf = sleeps_bpf__open();
	if (!bpf)
		return -errno;
	tracer->bpf = bpf;
	tracer->most_rows = MIN(tracer->nr_cpus * ROWS_PER_CPU, MAX_SLEEP_ROWS);
	bpf_map__set_max_entries(bpf->maps.slots, tracer->nr_cpus);
	bpf_map__set_max_entries(bpf->maps.even_sums, tracer->most_rows);
	bpf_map__set_max_entries(bpf->maps.odd_sums, tracer->most_rows);
	bpf_map__set_max_entries(bpf->maps.mark_lines, 1);
	bpf_program__set_autoload(bpf->progs.name_function, program_can_name_functions());
	err = sleeps_bpf__load(bpf);
	if (err)
		return err;

	tracer->keys = must_calloc(tracer->most_rows, sizeof(*tracer->keys));
	tracer->sums = must_calloc(tracer->most_rows, sizeof(*tracer->sums));
	tracer->slots = program_map(bpf->maps.slots);
	return tracer->slots ? program_use_ids_of(bpf->progs.init_reader, tracer->root) : -errno;
}

static int attach(struct sleep_tracer *tracer)
{
	char tracepoint[48];

	for (int vector = 0; vector < NR_VECTORS; vector++) {
		if (!vector_name(vector))
			continue;
		snprintf(tracepoint, sizeof(tracepoint), "%s_entry", vector_name(vector));
		tracer->vectors[vector] = bpf_program__attach_raw_tracepoint(
			tracer->bpf->progs.on_vector, tracepoint);
		if (!tracer->vectors[vector] && errno != ENOENT)
			return -errno;
	}
	return sleeps_bpf__attach(tracer->bpf);
}

static void unload(struct sleep_tracer *tracer)
{
	for_each_entry(link, tracer->vectors)
		bpf_link__destroy(*link);
	if (tracer->bpf)
		program_unmap(tracer->bpf->maps.slots, tracer->slots);
	sleeps_bpf__destroy(tracer->bpf);
	free(tracer->keys);
	free(tracer->sums);
}

struct sleep_tracer *sleep_tracer_start(struct root *root)
{
	struct sleep_tracer *tracer = must_calloc(1, sizeof(*tracer));
	int err;

	refusal_listen();
	tracer->root = root;
	err = load(tracer) ?: attach(tracer);
	if (err) {
		unload(tracer);
		*tracer = (struct sleep_tracer){ .untraced = program_why_not(err) };
		text_set(tracer->refusal, refusal_text(err));
	}
	return tracer;
}

void sleep_tracer_stop(struct sleep_tracer *tracer)
{
	if (tracer)
		unload(tracer);
	free(tracer);
}

static struct waker name_source(const struct sleep_tracer *tracer, const struct sleep_key *key)
{
	struct waker waker = { WAKER_IRQ, .irq = NO_IRQ };

	switch (key->source) {
	case WAKE_BY_IRQ:
		waker.irq = (int)key->id;
		irq_name(tracer->root, waker.irq, waker.name, sizeof(waker.name));
		break;
	case WAKE_BY_VECTOR:
		text_set(waker.name, vector_name((int)key->id));
		break;
	case WAKE_BY_TIMER:
		waker.kind = WAKER_TIMER;
		program_name_function(tracer->bpf->progs.name_function,
				      tracer->bpf->bss->function_name, key->id, waker.name,
				      sizeof(waker.name));
		break;
	default:
		waker.kind = WAKER_UNKNOWN;
	}
	return waker;
}

/* To hand over a thread, a CPU sends one of two IPIs, or just writes to the sleeper's flags. */
static bool hands_over_threads(const struct waker *source)
{
	return source->kind == WAKER_UNKNOWN ||
	       (source->kind == WAKER_IRQ && source->irq == NO_IRQ &&
		(text_is(source->name, "reschedule") ||
		 text_is(source->name, "call_function_single")));
}

static struct waker with_thread(struct waker waker, const struct thread_name *name)
{
	if (hands_over_threads(&waker))
		waker = (struct waker){ WAKER_THREAD, .irq = NO_IRQ };
	waker.thread = (struct thread){ (int)name->pid, (int)name->tid };
	text_copy(waker.thread.comm, sizeof(name->comm), *name->comm.text ? name->comm.text : "?");
	return waker;
}

static int by_source(const void *first, const void *second)
{
	const struct sleep_key *a = *(struct sleep_key *const *)first;
	const struct sleep_key *b = *(struct sleep_key *const *)second;

	return (int)a->source - (int)b->source ?: (a->id > b->id) - (a->id < b->id);
}

/* A name takes a system call or a file, so the keys are gone through source by source. */
static void add_rows(const struct sleep_tracer *tracer, uint32_t count, struct sample *sample)
{
	struct sleep_key **keys = must_calloc(count, sizeof(struct sleep_key *));
	struct sleeps *sleeps = sample->sleeps;
	struct waker source = {};

	for (uint32_t i = 0; i < count; i++)
		keys[i] = &tracer->keys[i];
	qsort(keys, count, sizeof(struct sleep_key *), by_source);

	sleeps->rows = must_calloc(count, sizeof(*sleeps->rows));
	for (uint32_t i = 0; i < count; i++) {
		const struct sleep_key *key = keys[i];
		const struct sleep_sums *sums = &tracer->sums[key - tracer->keys];

		if (!i || by_source(&keys[i - 1], &keys[i]))
			source = name_source(tracer, key);
		sleeps->rows[sleeps->nr_rows++] = (struct sleep_row){
			key->cpu,
			key->state,
			key->from_us,
			key->kernel_tid ? with_thread(source, &sums->thread) : source,
			{ sums->count, sums->ns },
		};
	}
	free(keys);
	sleeps_tidy(sleeps);
}

/* A sleep that is being booked just now may land in the old map late, and waits for its turn. */
static uint32_t swap_and_empty(struct sleep_tracer *tracer)
{
	struct sleeps_bpf *bpf = tracer->bpf;
	bool odd = bpf->bss->writes_odd;
	uint32_t count = tracer->most_rows, place;

	WRITE_ONCE(bpf->bss->writes_odd, !odd);
	if (bpf_map_lookup_and_delete_batch(
		    bpf_map__fd(odd ? bpf->maps.odd_sums : bpf->maps.even_sums), NULL, &place,
		    tracer->keys, tracer->sums, &count, NULL) &&
	    errno != ENOENT)
		program_fail("read sleeps");
	return count;
}

static void set_cpus(struct sleep_tracer *tracer, const struct sample *sample)
{
	long edges_us[MAX_SLEEP_BINS] = {};

	sleep_edges(&sample->machine, edges_us);
	for (int i = 0; i < MAX_SLEEP_BINS; i++)
		WRITE_ONCE(tracer->bpf->bss->edges_us[i], edges_us[i]);
	for_each_cpu(cpu, &sample->machine.present)
		if (cpu < tracer->nr_cpus && sample->cpus[cpu].watched)
			WRITE_ONCE(tracer->slots[cpu].watched, 1);
}

void sleep_tracer_sample(struct sleep_tracer *tracer, struct sample *sample)
{
	sample->sleeps = must_calloc(1, sizeof(*sample->sleeps));
	sample->sleeps->untraced = tracer->untraced;
	text_set(sample->sleeps->refusal, tracer->refusal);
	if (tracer->untraced)
		return;
	add_rows(tracer, swap_and_empty(tracer), sample);
	sample->sleeps->lost = READ_ONCE(tracer->bpf->bss->lost) - tracer->lost;
	tracer->lost += sample->sleeps->lost;
	set_cpus(tracer, sample);
}
