// SPDX-License-Identifier: GPL-2.0-only
/* Refuses an output that is a recording or an input. Comparing inodes sees through links. */
#include <ftw.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/sniff.h"
#include "run/output.h"

#define OPEN_FOLDERS 16

/* This is the file that the output would go to. nftw() passes no argument on. */
static struct stat target;

/* Returns false if there is no such file yet, or if it is of a kind that keeps nothing. */
static bool find_target(const char *output)
{
	bool standard = !output || text_is(output, "-");

	return !(standard ? fstat(STDOUT_FILENO, &target) : stat(output, &target)) &&
	       (S_ISREG(target.st_mode) || S_ISBLK(target.st_mode));
}

static bool is_target(const struct stat *file)
{
	return file->st_dev == target.st_dev && file->st_ino == target.st_ino;
}

static __noreturn void refuse(const char *output, const char *what, const char *input)
{
	if (!output)
		fail(EX_USAGE, "the standard output is %s%s, which is an input", what, input);
	fail(EX_USAGE, "-o %s would overwrite %s%s, which is an input", output, what, input);
}

static void refuse_if_output(const struct options *options, const char *input)
{
	bool standard = text_is(input, "-");
	struct stat status;

	if (find_target(options->output) &&
	    !(standard ? fstat(STDIN_FILENO, &status) : stat(input, &status)) && is_target(&status))
		refuse(options->output, "", standard ? "the standard input's file" : input);
}

static int visit(const char *path, const struct stat *status, int type, struct FTW *where)
{
	return type == FTW_F && is_target(status);
}

/* The root of a running machine holds every file that there is, and yesterday's report too. */
static bool is_running_machine(const char *root)
{
	char path[PATH_MAX];
	struct statfs status;

	snprintf(path, sizeof(path), "%s/proc", root);
	return !statfs(path, &status) && status.f_type == PROC_SUPER_MAGIC;
}

/* A new file there harms nothing. Nor does one that the shell has just emptied for us. */
static void guard_folder(const struct options *options, const char *root)
{
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%s/.", root);
	if (options->output && find_target(options->output) && !is_running_machine(root) &&
	    nftw(folder, visit, OPEN_FOLDERS, FTW_PHYS) > 0)
		refuse(options->output, "a file in ", root);
}

/* Finds the program as execvp() will. */
static void guard_program(const struct options *options, const char *name)
{
	char *folders = must(strdup(getenv("PATH") ?: "")), *rest = folders, path[PATH_MAX];

	for (const char *folder; !strchr(name, '/') && (folder = strsep(&rest, ":"));) {
		snprintf(path, sizeof(path), "%s/%s", *folder ? folder : ".", name);
		if (!access(path, X_OK)) {
			refuse_if_output(options, path);
			break;
		}
	}
	free(folders);
}

/* -o before the name of a recording is an easy slip, and a recording cannot be made again. */
static void guard_recording(const char *option, const char *path)
{
	if (path && file_is_a_recording(path))
		fail(EX_USAGE, "%s %s would replace a recording; choose another name", option,
		     path);
}

void output_guard_inputs(const struct options *options, bool writes_a_recording)
{
	for (int i = 0; i < options->nr_operands; i++)
		refuse_if_output(options, options->operands[i]);
	if (options->root) {
		refuse_if_output(options, options->root);
		guard_folder(options, options->root);
	}

	guard_recording("--prometheus", options->prometheus);
	if (!options->output || text_is(options->output, "-"))
		return;

	/* Without -o FILE, the standard output is the command's to use. */
	if (options->program) {
		guard_program(options, *options->program);
		refuse_if_output(options, "-");
		for (char **word = options->program; *word; word++)
			refuse_if_output(options, *word);
	}
	if (!writes_a_recording)
		guard_recording("-o", options->output);
}
