/* SPDX-License-Identifier: GPL-2.0-only */
/* Naming each CPU's busiest thread from /proc, where BPF cannot, at a bounded cost a sample. */
#ifndef SOURCE_THREADS_H
#define SOURCE_THREADS_H

#include "machine/root.h"
#include "source/sample.h"

/* The most threads that one sample looks at, besides each CPU's present leader. */
#define THREADS_PER_SAMPLE 2048

struct threads;

struct threads *threads_new(void);
void threads_free(struct threads *threads);

/* Needs the sample's ticks, as it searches only while a CPU is busy with no thread to blame. */
void threads_sample(struct threads *threads, struct sample *sample, struct root *root);

#endif
