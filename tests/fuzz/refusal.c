// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tool refuses bad input by exiting. The linker sends exit() here, where we do what the end
 * of the process would have done, and go on to the next input. An input that is accepted gets no
 * such help, so its leaks are found.
 */
#include <iconv.h>
#include <langinfo.h>
#include <sanitizer/allocator_interface.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "fuzz.h"
#include "lib/libarchive.h"

#define MAX_BLOCKS 65536

__noreturn void __real_exit(int status);
__noreturn void __wrap_exit(int status);

/* The C library's list of open streams, the newest first. */
extern FILE *_IO_list_all;

static jmp_buf refused;
static __thread bool attempting; /* libFuzzer has a thread of its own */
static bool may_refuse;

/* Inverted, or the leak checker would take each for a reference. */
static uintptr_t blocks[MAX_BLOCKS];
static int nr_blocks;

static void allocated(const volatile void *block, size_t size)
{
	if (attempting && nr_blocks < MAX_BLOCKS)
		blocks[nr_blocks++] = ~(uintptr_t)block;
}

/* Compared without coverage, as addresses tell the fuzzer nothing. */
static __attribute__((no_sanitize("coverage"))) void freed(const volatile void *block)
{
	for (int i = attempting ? nr_blocks : 0; i--;) {
		if (blocks[i] == ~(uintptr_t)block) {
			blocks[i] = blocks[--nr_blocks];
			return;
		}
	}
}

/* What the C library allocates once, and keeps, must not be taken for an attempt's. */
static __attribute__((constructor)) void prepare(void)
{
	static char buffer[BUFSIZ];

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	setenv("TZ", "UTC0", 1);
	tzset();
	iconv_close(iconv_open(nl_langinfo(CODESET), "UTF-8"));
	libarchive_find("archive_read_new");
	__sanitizer_install_malloc_and_free_hooks(allocated, freed);
}

void __wrap_exit(int status)
{
	if (!attempting)
		__real_exit(status);
	assert(may_refuse);
	assert(status == EX_OK || status == EX_USAGE || status == EX_DATAERR);
	longjmp(refused, 1);
}

void fuzz_allow_refusal(bool allow)
{
	may_refuse = allow;
}

void fuzz_attempt(fuzz_target *target, char *input, size_t size)
{
	int first_free_fd = dup(STDIN_FILENO);
	FILE *older_streams = _IO_list_all;

	close(first_free_fd);
	nr_blocks = 0;
	may_refuse = true;
	attempting = true;
	if (!setjmp(refused)) {
		target(input, size);
		attempting = false;
		return;
	}
	/* A stream that was merely freed would stay on the list, which exit() walks. */
	while (_IO_list_all != older_streams)
		fclose(_IO_list_all);
	attempting = false;
	while (nr_blocks)
		free((void *)~blocks[--nr_blocks]);
	closefrom(first_free_fd);
}
