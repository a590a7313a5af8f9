/* SPDX-License-Identifier: GPL-2.0-only */
/* Naming each CPU's busiest thread from /proc, where BPF cannot, at a bounded cost a sample. */
#ifndef PROBE_LIVE_BUSIEST_THREADS_H
#define PROBE_LIVE_BUSIEST_THREADS_H

#include "model/sample.h"
#include "probe/root.h"

/* The most threads that one sample looks at, besides each CPU's present leader. */
#define THREADS_PER_SAMPLE 2048

struct busiest_threads;

struct busiest_threads *busiest_threads_new(void);
void busiest_threads_free(struct busiest_threads *threads);

/* Needs the sample's ticks, as it searches only while a CPU is busy with no thread to blame. */
void busiest_threads_sample(struct busiest_threads *threads, struct sample *sample,
			    struct root *root);

#endif
