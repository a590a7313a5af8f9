// SPDX-License-Identifier: GPL-2.0-only
#include "lib/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/text.h"

static int runtime_status = EX_OSERR;
static void (*before_message)(void);

void fail(int status, const char *format, ...)
{
	char message[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	if (before_message)
		before_message();
	text_make_printable(message);
	fprintf(stderr, "specctrl-top: %s\n", message);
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

void *must_grow(void *array, size_t count, size_t size)
{
	if (!powerof2(count))
		return array;
	return must(reallocarray(array, MAX(2 * count, 1), size));
}
