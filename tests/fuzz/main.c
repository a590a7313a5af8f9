// SPDX-License-Identifier: GPL-2.0-only
/* fuzzer --TARGET [libFuzzer's arguments]. It keeps scratch files in the current folder. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz.h"
#include "lib/fail.h"
#include "lib/text.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct {
	const char *option;
	fuzz_target *run;
} targets[] = {
	{ "--cpus", fuzz_cpus },	  { "--cmdline", fuzz_cmdline },
	{ "--mode", fuzz_mode },	  { "--options", fuzz_options },
	{ "--table", fuzz_table },	  { "--stat", fuzz_stat },
	{ "--tuned", fuzz_tuned },	  { "--tar", fuzz_tar },
	{ "--tree", fuzz_tree },	  { "--recording", fuzz_recording },
	{ "--workload", fuzz_recording }, { "--frames", fuzz_frames },
};

static fuzz_target *chosen;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	for_each_entry(target, targets)
		if (*argc > 1 && text_is((*argv)[1], target->option))
			chosen = target->run;
	if (!chosen)
		fail(EX_USAGE, "the first argument must name a target, as --cpus does");
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *input = memcpy(must_calloc(size + 1, 1), data, size);

	fuzz_attempt(chosen, input, size);
	free(input);
	return 0;
}

const char *fuzz_write(const char *path, const char *data, size_t size)
{
	char folder[PATH_MAX];
	int fd;

	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
		mkdir(folder, 0700);
	}
	/* Some file systems flush a file that O_TRUNC has emptied, which is slow. */
	fd = open(path, O_WRONLY | O_CREAT, 0600);
	if (fd < 0 || write(fd, data, size) != (ssize_t)size || ftruncate(fd, (off_t)size))
		abort();
	close(fd);
	return path;
}
