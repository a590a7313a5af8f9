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
#include "view/data/flight_metrics.h"
#include "view/data/prometheus.h"
#include "view/data/tenant_metrics.h"

/* The collector runs as another user. */
#define FILE_MODE 0644

#define DEFAULT_FLIGHT_BYTES (256 << 20)

/* The next version of a file, beside it, under a name that the collector passes over. */
struct next_file {
	char path[PATH_MAX];
	FILE *file;
};

/* These return 0 or a negative error number. */
static int next_file_open(struct next_file *next, const char *path)
{
	int fd;

	if (snprintf(next->path, sizeof(next->path), "%s.XXXXXX", path) >= PATH_MAX)
		return -ENAMETOOLONG;
	fd = mkostemp(next->path, O_CLOEXEC);
	if (fd < 0)
		return -errno;
	next->file = must(fdopen(fd, "w"));
	return 0;
}

static int next_file_publish(struct next_file *next, const char *path)
{
	bool failed = fflush(next->file) || ferror(next->file) ||
		      fchmod(fileno(next->file), FILE_MODE);
	int err = failed ? -errno : 0;

	if (fclose(next->file) && !err)
		err = -errno;
	if (!err && rename(next->path, path))
		err = -errno;
	if (err)
		unlink(next->path);
	return err;
}

/* A mistake in the path is told at once, and not an interval later. A full disk is no mistake. */
static void check_path(const char *path)
{
	struct next_file next;
	struct stat status;

	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		fail(EX_USAGE, "--prometheus would replace %s, which is not a regular file", path);
	errno = -next_file_open(&next, path);
	if (errno == ENOSPC || errno == EDQUOT)
		return;
	if (errno)
		fail(EX_OSERR, "cannot write to the folder of %s: %m", path);
	fclose(next.file);
	unlink(next.path);
}

/* A full disk may empty again, and the counters should outlive it. An error is told once. */
static int publish(const struct report *report, const struct totals *totals,
		   const struct tenant_totals *tenants, const struct flight *flight,
		   const struct options *options, int last_err)
{
	const char *path = options->prometheus;
	struct next_file next;
	int err = next_file_open(&next, path);

	if (!err) {
		prometheus_print(report, totals, options->per_cpu, next.file);
		if (options->per_tenant)
			tenant_metrics_print(report, tenants, next.file);
		if (flight)
			flight_metrics_print(flight_health(flight), next.file);
		err = next_file_publish(&next, path);
	}
	if (err && err != last_err)
		warning("cannot update %s, which stays as it was: %s", path, strerror(-err));
	return err;
}

bool export_metrics(const struct options *options)
{
	const struct recording_header header = recording_header_for(options);
	struct flight *flight = NULL;
	struct tenant_totals *tenants = must_calloc(1, sizeof(*tenants));
	struct totals totals = {};
	struct account account;
	struct live_feed live;
	struct sampling_loop sampling;
	int err = 0;

	check_path(options->prometheus);
	signal(SIGXFSZ, SIG_IGN);
	if (options->flight)
		flight = flight_open(options->flight, options->flight_bytes ?: DEFAULT_FLIGHT_BYTES,
				     &header);
	sampling_start(&sampling, options);
	live_feed_start(&live, &sampling, options, NULL);
	if (flight)
		flight_add(flight, sampling.sample);

	while (feed_next(&live.feed, &account)) {
		struct report *report = report_new(&account, &options->scope);

		if (flight)
			flight_add(flight, sampling.sample);
		/* The scrap of an interval that a signal leaves is too short to judge by. */
		if (!sampling.signal) {
			totals_add(&totals, report);
			if (options->per_tenant)
				tenant_totals_add(tenants, report);
			err = publish(report, &totals, tenants, flight, options, err);
		}
		report_free(report);
	}
	totals_free(&totals);
	free(tenants);
	sampling_stop(&sampling);
	return (!flight || flight_close(flight)) && !err;
}
