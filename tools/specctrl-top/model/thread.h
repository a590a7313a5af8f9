/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread, as plain data. */
#ifndef MODEL_THREAD_H
#define MODEL_THREAD_H

#include "lib/base.h"

/* How a speculation control came to be on for a thread. */
enum control {
	CONTROL_OFF,
	CONTROL_PRCTL,
	CONTROL_FORCED,
	CONTROL_GLOBAL,
};

struct thread {
	int pid;
	int tid; /* 0 where no thread is known */
	char comm[32];
	enum control ssbd, stibp;
};

#endif
