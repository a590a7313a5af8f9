/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A stall is an unbroken time in which a thread wanted to run and made no progress. Stalls do not
 * add, so a table keeps a list of the worst, and two lists merge.
 */
#ifndef MODEL_STALL_H
#define MODEL_STALL_H

#include "model/thread_row.h"

#define MAX_STALL_PARTS 12

/* A list has the longest of all, and in the room that is left the longest of each other thread. */
#define MAX_STALLS	    64
#define MAX_STALLS_REPORTED 20

struct stall_part {
	int actor; /* an index among the table's actors, or NO_ACTOR */
	uint64_t ns;
};

/* What one CPU did during a stall, in order. The parts add up to the stall's length. */
struct stall_strip {
	struct stall_part parts[MAX_STALL_PARTS];
};

#define for_each_stall_part(part, strip)                           \
	for (__typeof__(&(strip)->parts[0]) part = (strip)->parts; \
	     part < (strip)->parts + MAX_STALL_PARTS && part->ns; part++)

struct stall {
	int who;
	int cpu;	   /* where it ended */
	uint64_t began_ns; /* by the tracer's clock; with @who, this tells one stall from another */
	uint64_t wall_ns;  /* the same, since 1970 */
	uint64_t ns;
	bool goes_on; /* at the end of the table's time */
	struct stall_strip behind, sibling;
};

struct stalls {
	struct stall *list; /* the longest first, once merged */
	size_t count;
};

void stalls_add(struct stalls *stalls, const struct stall *stall);

/* After the longer ones that are @kept: each is listed once, and no thread fills the list. */
bool stall_deserves_a_place(const struct stalls *kept, const struct stall *stall);

/* Leaves each stall once, as it was last seen, and then cuts the list to its size. */
void stalls_merge(struct stalls *stalls);

/* Calls @visit on each index of an actor, which that may change. */
void stalls_visit_actors(struct stalls *stalls, void (*visit)(int *actor, void *arg), void *arg);

/* The actor that took most of a strip, or NO_ACTOR. */
int stall_main_actor(const struct stall_strip *strip);

#define for_each_stall(each, stalls)                                                               \
	for (struct stall *each = (stalls)->list; each && each < (stalls)->list + (stalls)->count; \
	     each++)

#endif
