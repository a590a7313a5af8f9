/* SPDX-License-Identifier: GPL-2.0-only */
/* Defines the kernel's small idioms for user space, and a yes or no that may be unknown. */
#ifndef LIB_BASE_H
#define LIB_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define ARRAY_SIZE(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define BIT(n)		  (1U << (n))
#define ORDER(a, b)	  (((a) > (b)) - ((a) < (b)))
#define __printf(f, a)	  __attribute__((format(printf, f, a)))
#define __noreturn	  __attribute__((noreturn))

#define for_each_entry(entry, table) \
	for (__typeof__(&(table)[0]) entry = (table); entry < (table) + ARRAY_SIZE(table); entry++)

#define NSEC_PER_SEC  1000000000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_USEC 1000ULL
#define DAY_NS	      (86400.0 * NSEC_PER_SEC)

/* UNKNOWN is 0, so that it is what a zeroed struct says. */
enum answer {
	UNKNOWN,
	NO,
	YES,
};

static inline enum answer answer(bool yes)
{
	return yes ? YES : NO;
}

static inline enum answer both(enum answer a, enum answer b)
{
	return a == NO || b == NO ? NO : a == YES ? b : UNKNOWN;
}

static inline enum answer either(enum answer a, enum answer b)
{
	return a == YES || b == YES ? YES : a == NO && b == NO ? NO : UNKNOWN;
}

#endif
