// SPDX-License-Identifier: GPL-2.0-only
/*
 * Once the file is half full, each sample goes to a second file too, which takes its place when it
 * is full. So the file is a whole recording at every moment, and nothing is ever copied.
 */
#include "run/flight.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"

struct flight {
	const char *path;
	char *next_path;
	uint64_t most_bytes;
	struct recording_header header;
	struct recorder *current, *next;
	bool failed;
};

static void check_is_ours(const char *path)
{
	if (!access(path, F_OK) && !recorder_may_replace(path))
		fail(EX_USAGE, "--flight would replace %s, which is not a compact recording", path);
}

static char *path_with(const char *path, const char *ending)
{
	char *longer;

	if (asprintf(&longer, "%s%s", path, ending) < 0)
		must(NULL);
	check_is_ours(longer);
	return longer;
}

struct flight *flight_open(const char *path, uint64_t most_bytes,
			   const struct recording_header *header)
{
	struct flight *flight = must_calloc(1, sizeof(*flight));
	char *old_path = path_with(path, ".old");

	*flight = (struct flight){ path, path_with(path, ".next"), most_bytes, *header };
	check_is_ours(path);
	if (rename(path, old_path) && errno != ENOENT)
		fail(EX_OSERR, "cannot keep the last run's recording as %s: %m", old_path);
	free(old_path);
	unlink(flight->next_path);
	flight->current = recorder_open(path, false, header);
	return flight;
}

static void drop_next(struct flight *flight)
{
	if (!flight->next)
		return;
	recorder_close(flight->next);
	unlink(flight->next_path);
	flight->next = NULL;
}

static bool take_over(struct flight *flight)
{
	if (rename(flight->next_path, flight->path)) {
		warning("cannot replace %s, which stays as it was: %m", flight->path);
		return false;
	}
	recorder_close(flight->current);
	flight->current = flight->next;
	flight->next = NULL;
	return true;
}

/* The file is replaced before it would take a sample that might not fit. */
static bool add(struct flight *flight, const struct sample *sample)
{
	uint64_t size = recorder_size(flight->current);

	if (flight->next && size + recorder_largest_sample(flight->current) > flight->most_bytes &&
	    !take_over(flight))
		return false;
	if (!flight->next && recorder_size(flight->current) >= flight->most_bytes / 2) {
		flight->next = recorder_try_open(flight->next_path, &flight->header);
		if (!flight->next)
			return false;
	}
	return recorder_add(flight->current, sample) &&
	       (!flight->next || recorder_add(flight->next, sample));
}

void flight_add(struct flight *flight, const struct sample *sample)
{
	if (!flight || flight->failed)
		return;
	flight->failed = !add(flight, sample);
	if (flight->failed)
		drop_next(flight);
}

bool flight_close(struct flight *flight)
{
	bool whole;

	if (!flight)
		return true;
	drop_next(flight);
	whole = recorder_close(flight->current) && !flight->failed;
	free(flight->next_path);
	free(flight);
	return whole;
}
