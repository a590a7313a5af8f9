// SPDX-License-Identifier: GPL-2.0-only
#include "run/output.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"

#define WIDEST_PROSE 100

void output_open(struct output *output, const struct options *options, FILE *usual)
{
	sigset_t pipe;

	/* Blocked and not ignored, which a command of the user's would inherit. */
	sigemptyset(&pipe);
	sigaddset(&pipe, SIGPIPE);
	sigaddset(&pipe, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &pipe, NULL);

	*output = (struct output){ options,
				   options->output ? fopen(options->output, "we") : usual };
	if (!output->file)
		fail(EX_OSERR, "cannot write to %s: %m", options->output);
}

void output_spare(const struct options *options, const char *input)
{
	struct stat in, out;

	if (options->output && !stat(options->output, &out) && S_ISREG(out.st_mode) &&
	    !(text_is(input, "-") ? fstat(STDIN_FILENO, &in) : stat(input, &in)) &&
	    in.st_dev == out.st_dev && in.st_ino == out.st_ino)
		fail(EX_USAGE, "-o %s would overwrite the recording", options->output);
}

bool output_flush(FILE *file, const char *name)
{
	if (!fflush(file) && !ferror(file))
		return true;
	if (errno != EPIPE)
		fail(EX_OSERR, "cannot write to %s: %m", name ?: "the output");
	return false;
}

bool output_report(struct output *output, const struct report *report)
{
	static void (*const printers[])(const struct report *, const struct layout *, bool,
					FILE *) = {
		[FORMAT_ANY] = table_print,
		[FORMAT_TABLE] = table_print,
		[FORMAT_CSV] = csv_print,
		[FORMAT_JSON] = json_print,
	};
	const struct options *options = output->options;

	printers[options->format](report, &options->layout, !output->reports++, output->file);
	return output_flush(output->file, options->output);
}

int output_width(const struct output *output)
{
	struct winsize size;

	return ioctl(fileno(output->file), TIOCGWINSZ, &size) ? 0 : MIN(size.ws_col, WIDEST_PROSE);
}
