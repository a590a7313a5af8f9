// SPDX-License-Identifier: GPL-2.0-only
#include "run/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "view/data/csv.h"
#include "view/data/json.h"
#include "view/text/check.h"
#include "view/text/table.h"
#include "view/html/html.h"

#define WIDEST_PROSE  100
#define LONGEST_QUEUE (16 << 20)

/* They are blocked and not ignored, as a command of the user's would inherit the latter. */
static void block_write_signals(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

static bool check_error(int error, const char *name)
{
	if (error && error != EPIPE)
		fail(EX_OSERR, "cannot write to %s: %s", name ?: "the output",
		     stream_strerror(error));
	return !error;
}

void output_open(struct output *output, const struct options *options, FILE *usual)
{
	struct draft draft = { fileno(usual), -1 };

	block_write_signals();
	if (options->output && text_is(options->output, "-"))
		draft.fd = STDOUT_FILENO;
	else if (options->output)
		check_error(draft_open(&draft, options->output), options->output);
	*output = (struct output){ options, stream_of(draft.fd), .draft = draft };
	output->file = must(stream_file(&output->stream));
}

static bool publish(struct output *output)
{
	return check_error(draft_publish(&output->draft), output->options->output);
}

void output_finish(struct output *output)
{
	output_flush(output->file, output->options->output);
	if (!draft_is_pending(&output->draft) || !stream_was_told_to_stop()) {
		publish(output);
		return;
	}
	warning("interrupted, so %s stays as it was, and this is what there is so far",
		output->options->output);
	check_error(draft_copy(&output->draft, STDOUT_FILENO), NULL);
}

void output_open_queued(struct output *output, const struct options *options, FILE *usual)
{
	block_write_signals();
	*output = (struct output){ options, stream_of(fileno(usual)), .queued = true };
	output->file = must(open_memstream(&output->queue, &output->queue_size));
}

/* It waits for a quarter of an interval at most, so that the next sample is on time. */
static bool offer_queue(struct output *output)
{
	uint64_t wait_ns = MIN(output->options->interval_ns / 4, NSEC_PER_SEC);

	if (fflush(output->file))
		must(NULL);
	output->queue_sent += stream_offer(&output->stream, output->queue + output->queue_sent,
					   output->queue_size - output->queue_sent,
					   clock_now() + wait_ns);
	if (output->queue_sent == output->queue_size) {
		rewind(output->file);
		output->queue_size = 0;
		output->queue_sent = 0;
	}
	return !output->stream.error;
}

void output_close_queued(struct output *output)
{
	fclose(output->file);
	stream_write(&output->stream, output->queue + output->queue_sent,
		     output->queue_size - output->queue_sent);
	free(output->queue);
	if (check_error(output->stream.error, NULL) && output->dropped)
		warning("%ld reports were left out while their reader lagged; replay has them all",
			output->dropped);
}

bool output_flush(FILE *file, const char *name)
{
	return check_error(fflush(file) || ferror(file) ? errno : 0, name);
}

static void print_page(const struct report *report, const struct layout *layout, bool first,
		       FILE *out)
{
	html_print_report(report, out);
}

bool output_report(struct output *output, const struct report *report)
{
	static void (*const printers[])(const struct report *, const struct layout *, bool,
					FILE *) = {
		[FORMAT_ANY] = table_print, [FORMAT_TABLE] = table_print, [FORMAT_CSV] = csv_print,
		[FORMAT_JSON] = json_print, [FORMAT_HTML] = print_page,
	};
	const struct options *options = output->options;

	if (output->queue_size >= LONGEST_QUEUE)
		output->dropped++;
	else if (options->layout.per_thread)
		csv_print_threads(report, !output->reports++, output->file);
	else
		printers[options->format](report, &options->layout, !output->reports++,
					  output->file);
	if (output->queued)
		return offer_queue(output);
	fflush(output->file);
	return check_error(output->stream.error, options->output) &&
	       (output->is_one_piece || publish(output));
}

void output_explain(struct output *output, const struct report *report)
{
	output->is_one_piece = true;
	if (output->options->format > FORMAT_TABLE)
		output_report(output, report);
	else
		check_print(report, output->file, output_width(output));
	output_finish(output);
}

int output_width(const struct output *output)
{
	struct winsize size;

	return ioctl(output->stream.fd, TIOCGWINSZ, &size) ? 0 : MIN(size.ws_col, WIDEST_PROSE);
}
