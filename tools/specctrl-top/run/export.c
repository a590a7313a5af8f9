// SPDX-License-Identifier: GPL-2.0-only
#include "run/export.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "advise/advise.h"
#include "lib/fail.h"
#include "run/feed.h"
#include "run/flight.h"
#include "view/data/prometheus.h"

/* The collector runs as another user. */
#define FILE_MODE 0644

#define DEFAULT_FLIGHT_BYTES (256 << 20)

/* The next version of a file, beside it, under a name that the collector passes over. */
struct draft {
	char path[PATH_MAX];
	FILE *file;
};

/* These return 0 or a negative error number. */
static int draft_open(struct draft *draft, const char *path)
{
	int fd;

	if (snprintf(draft->path, sizeof(draft->path), "%s.XXXXXX", path) >= PATH_MAX)
		return -ENAMETOOLONG;
	fd = mkostemp(draft->path, O_CLOEXEC);
	if (fd < 0)
		return -errno;
	draft->file = must(fdopen(fd, "w"));
	return 0;
}

static int draft_publish(struct draft *draft, const char *path)
{
	bool failed = fflush(draft->file) || ferror(draft->file) ||
		      fchmod(fileno(draft->file), FILE_MODE);
	int err = failed ? -errno : 0;

	if (fclose(draft->file) && !err)
		err = -errno;
	if (!err && rename(draft->path, path))
		err = -errno;
	if (err)
		unlink(draft->path);
	return err;
}

/* A mistake in the path is told at once, and not an interval later. */
static void check_path(const char *path)
{
	struct draft draft;
	struct stat status;

	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		fail(EX_USAGE, "--prometheus would replace %s, which is not a regular file", path);
	errno = -draft_open(&draft, path);
	if (errno)
		fail(EX_OSERR, "cannot write to the folder of %s: %m", path);
	fclose(draft.file);
	unlink(draft.path);
}

/* A full disk may empty again, and the counters should outlive it. An error is told once. */
static int publish(const struct report *report, const struct totals *totals,
		   const struct options *options, int last_err)
{
	const char *path = options->prometheus;
	struct draft draft;
	int err = draft_open(&draft, path);

	if (!err) {
		prometheus_print(report, totals, options->per_cpu, draft.file);
		err = draft_publish(&draft, path);
	}
	if (err && err != last_err)
		warning("cannot update %s, which stays as it was: %s", path, strerror(-err));
	return err;
}

bool export_metrics(const struct options *options)
{
	const struct recording_header header = recording_header_for(options);
	struct flight *flight = NULL;
	struct totals totals = {};
	struct account account;
	struct live_feed live;
	struct sampling_loop sampling;
	int err = 0;

	check_path(options->prometheus);
	signal(SIGXFSZ, SIG_IGN);
	sampling_start(&sampling, options);
	live_feed_start(&live, &sampling, options, NULL);
	if (options->flight)
		flight = flight_open(options->flight, options->flight_bytes ?: DEFAULT_FLIGHT_BYTES,
				     &header);
	flight_add(flight, sampling.sample);

	while (feed_next(&live.feed, &account)) {
		struct report *report = report_new(&account, &options->scope);

		flight_add(flight, sampling.sample);
		/* The scrap of an interval that a signal leaves is too short to judge by. */
		if (!sampling.signal) {
			totals_add(&totals, report);
			err = publish(report, &totals, options, err);
		}
		report_free(report);
	}
	totals_free(&totals);
	sampling_stop(&sampling);
	return flight_close(flight) && !err;
}
