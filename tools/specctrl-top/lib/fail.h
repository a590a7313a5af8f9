/* SPDX-License-Identifier: GPL-2.0-only */
/* Ends the program with one clear line. The allocators here do so when memory runs out. */
#ifndef LIB_FAIL_H
#define LIB_FAIL_H

#include <sysexits.h>

#include "lib/base.h"

/* Prints one line on the standard error, and goes on. */
__printf(1, 2) void warning(const char *format, ...);

/* EX_USAGE is bad usage, EX_DATAERR input that cannot be read, EX_OSERR all the rest. */
__noreturn __printf(2, 3) void fail(int status, const char *format, ...);

/* Makes failures at run time exit with @status instead of EX_OSERR. */
void fail_with(int status);

/* Has @undo called before the message is printed, for a screen that would swallow it. */
void fail_after(void (*undo)(void));

void *must(void *allocation) __attribute__((returns_nonnull));
void *must_calloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns a copy of @array, which may be NULL if @count is 0. */
void *must_dup(const void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more element in an array that has only ever been grown by this. */
void *must_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
