// SPDX-License-Identifier: GPL-2.0-only
/* The targets for what users are sent by others: archives, saved trees and recordings. */
#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

#include "fuzz.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "probe/describe.h"
#include "probe/saved/sample.h"
#include "record/frames.h"
#include "run/feed.h"

#define ARCHIVE "machine.tar"

static void check_archive(void)
{
	struct root *root = root_open(ARCHIVE);
	struct account account;
	struct machine machine;
	struct sample *sample;

	machine_read(&machine, root);
	sample = saved_sample(&machine, root);
	root_close(root);
	account_between(&account, sample, sample);
	sample_free(sample);
	machine_free(&machine);
	fuzz_show(&account);
}

void fuzz_tar(char *input, size_t size)
{
	fuzz_write(ARCHIVE, input, size);
	check_archive();
}

/* "PATH\nTEXT", or "PATH>TARGET" for a symbolic link, or "PATH=TARGET" for a hard one. */
static void add_entry(struct archive *archive, char *text)
{
	struct archive_entry *entry = must(archive_entry_new());
	size_t length = strcspn(text, "\n>=");
	char kind = text[length], *rest = text + length + !!kind;

	text[length] = '\0';
	archive_entry_set_pathname(entry, text);
	archive_entry_set_filetype(entry, kind == '>' ? AE_IFLNK : AE_IFREG);
	if (kind == '>')
		archive_entry_set_symlink(entry, rest);
	else if (kind == '=')
		archive_entry_set_hardlink(entry, rest);
	else
		archive_entry_set_size(entry, (int64_t)strlen(rest));
	if (*text && archive_write_header(archive, entry) == ARCHIVE_OK)
		archive_write_data(archive, rest, archive_entry_size(entry));
	archive_entry_free(entry);
}

/* Entries between form feeds: unlike a tar archive, that has no checksum to spoil a mutation. */
void fuzz_tree(char *input, size_t size)
{
	static char buffer[1 << 20];
	struct archive *archive = must(archive_write_new());
	size_t used;

	archive_write_set_format_gnutar(archive);
	archive_write_open_memory(archive, buffer, sizeof(buffer), &used);
	for (int i = 0; input && i < 500; i++)
		add_entry(archive, strsep(&input, "\f"));
	archive_write_free(archive);
	fuzz_tar(buffer, used);
}

/* As the batch views, check, a command's single report and a seek on the screen would read it. */
void fuzz_recording(char *input, size_t size)
{
	static const struct options options = { .scope.all_cpus = true };
	struct recorded_feed recorded;
	struct account account;

	recorded_feed_open(&recorded, fuzz_write("recording", input, size), &options);
	recorded.feed.whole = whole_run_new(&recorded.scope, recorded.sample, 0);
	while (feed_next(&recorded.feed, &account))
		fuzz_show(&account);
	fuzz_show_report(whole_run_report(recorded.feed.whole, true));
	recorded.feed.whole = NULL;

	recorded_feed_seek(&recorded, LONG_MAX);
	recorded_feed_seek(&recorded, 0);
	fuzz_show_report(feed_report(&recorded.feed, &recorded.scope, recorded.sample));
	recorded_feed_close(&recorded);
}

/* The contents of a compact recording's frames, whose checksums would spoil any mutation. */
void fuzz_frames(char *input, size_t size)
{
	static const char between[] = "\n\f\f\n";
	struct frame_writer frames = {};
	char *end = input + size, *file;
	FILE *out = must(open_memstream(&file, &size));

	fputs("{\"format\":3,\"specctrl\":{\"interval_ns\":1,\"threshold\":0.05}}\n", out);
	for (char *stop; input < end; input = stop + strlen(between)) {
		stop = memmem(input, end - input, between, strlen(between)) ?: end;
		frame_write(&frames, memmem(input, stop - input, "\"machine\"", 9), input,
			    stop - input, out);
		if (stop == end)
			break;
	}
	fclose(out);
	frame_writer_free(&frames);
	fuzz_recording(file, size);
	free(file);
}
