// SPDX-License-Identifier: GPL-2.0-only
#include "lib/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/stream.h"
#include "lib/text.h"

#define LONGEST_MESSAGE 1024

static int runtime_status = EX_OSERR;
static void (*before_message)(void);

static void print_line(char *message)
{
	struct stream errors = stream_of(STDERR_FILENO);
	char line[LONGEST_MESSAGE + 32];

	text_make_printable(message);
	stream_write(&errors, line, snprintf(line, sizeof(line), "specctrl-top: %s\n", message));
}

void warning(const char *format, ...)
{
	char message[LONGEST_MESSAGE];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	print_line(message);
}

void fail(int status, const char *format, ...)
{
	char message[LONGEST_MESSAGE];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	if (before_message)
		before_message();
	print_line(message);
	exit(status == EX_OSERR ? runtime_status : status);
}

void fail_with(int status)
{
	runtime_status = status;
}

void fail_after(void (*undo)(void))
{
	before_message = undo;
}

void *must(void *allocation)
{
	if (!allocation)
		fail(EX_OSERR, "out of memory");
	return allocation;
}

void *must_calloc(size_t count, size_t size)
{
	return must(calloc(MAX(count, 1), size));
}

void *must_dup(const void *array, size_t count, size_t size)
{
	void *copy = must(reallocarray(NULL, MAX(count, 1), size));

	return count ? memcpy(copy, array, count * size) : copy;
}

void *must_grow(void *array, size_t count, size_t size)
{
	if (!powerof2(count))
		return array;
	return must(reallocarray(array, MAX(2 * count, 1), size));
}
