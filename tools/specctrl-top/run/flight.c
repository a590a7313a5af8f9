// SPDX-License-Identifier: GPL-2.0-only
/*
 * Samples are appended to FILE. At each start, and whenever it has a sixteenth of the size, it is
 * renamed to an older part, and the oldest parts are dropped whole. Nothing is ever rewritten, so
 * no crash can cost more than the sample in hand.
 */
#include "run/flight.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/stream.h"
#include "record/encoder.h"
#include "record/sniff.h"
#include "record/thinning.h"
#include "run/flight_parts.h"

#define USUAL_PARTS 16

/* Each part begins with a key frame, so a small recording has fewer. */
#define FEWEST_PARTS 4
#define SMALL_PART   (64 << 10)

struct flight {
	char *path, *lock_path;
	int lock_fd;
	struct recording_header header;
	uint64_t part_bytes;
	struct older_parts older;
	struct thinning thinning;

	/* These are of the newest part. */
	int fd;
	struct encoder *encoder;
	uint64_t bytes, samples, start_ns;

	struct flight_health health;
	int error;	      /* This is why the last sample was lost, or 0. */
	uint64_t lost_before; /* So many were lost before the present failure. */
};

static bool is_still_at(const char *path, int fd)
{
	struct stat named, opened;

	return fd >= 0 && !stat(path, &named) && !fstat(fd, &opened) &&
	       named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

/* These return 0 or an errno. The kernel gives the lock up for us, however we end. */
static int hold_lock(struct flight *flight)
{
	int err;

	if (is_still_at(flight->lock_path, flight->lock_fd))
		return 0;
	close(flight->lock_fd);
	flight->lock_fd = open(flight->lock_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (flight->lock_fd >= 0 && !flock(flight->lock_fd, LOCK_EX | LOCK_NB))
		return 0;
	err = errno;
	close(flight->lock_fd);
	flight->lock_fd = -1;
	return err;
}

/* A reboot is often next. Syncing each sample would keep other CPUs at work. */
static void end_part(struct flight *flight)
{
	if (flight->fd < 0)
		return;
	fsync(flight->fd);
	close(flight->fd);
	encoder_free(flight->encoder);
	flight->fd = -1;
	flight->bytes = 0;
	flight->samples = 0;
	flight->start_ns = 0;
}

static int begin_part(struct flight *flight)
{
	struct stat status;
	bool is_foreign = !lstat(flight->path, &status) &&
			  (!S_ISREG(status.st_mode) || !file_is_a_part(flight->path));
	int err = is_foreign ? EEXIST : older_parts_add(&flight->older);

	if (err)
		return err;
	flight->fd = open(flight->path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
	if (flight->fd < 0)
		return errno;
	flight->header.continues = flight->older.count;
	flight->encoder = encoder_new(&flight->header);
	return 0;
}

/* To empty a file is how people free a disk, and how logrotate's copytruncate works. */
static bool has_vanished(const struct flight *flight)
{
	return !is_still_at(flight->path, flight->fd) ||
	       lseek(flight->fd, 0, SEEK_END) < (off_t)flight->bytes;
}

static int prepare_part(struct flight *flight)
{
	if (flight->fd >= 0 && has_vanished(flight)) {
		warning("%s was deleted, emptied or replaced, with the samples in it; it begins "
			"anew",
			flight->path);
		flight->health.vanished++;
		end_part(flight);
	}
	if (!older_parts_are_there(&flight->older))
		older_parts_list(&flight->older);
	if (flight->bytes >= flight->part_bytes && flight->samples > 1)
		end_part(flight);
	return hold_lock(flight) ?: flight->fd < 0 ? begin_part(flight) : 0;
}

/*
 * A part that is larger than usual comes from release 0.1.0, or from a run with a larger size. It
 * stays until the newer ones have nearly enough history without it.
 */
static void make_room(struct flight *flight, uint64_t needed)
{
	uint64_t most = flight->health.most_bytes, least = most - 2 * flight->part_bytes;

	older_parts_trim(&flight->older, most - MIN(needed, most), least - MIN(needed, least));
}

/* Nothing is dropped for a full disk: whatever filled it would take that room too. */
static int append(struct flight *flight, const struct sample *sample)
{
	struct stream stream = { flight->fd };
	struct sample *thinner = thinning_apply(&flight->thinning, sample);
	size_t size;
	char *bytes = encoder_encode(flight->encoder, thinner ?: sample, !flight->samples, &size);

	sample_free(thinner);
	make_room(flight, flight->bytes + size);
	if (stream_write(&stream, bytes, size)) {
		flight->bytes += size;
		flight->samples++;
		thinning_note_size(&flight->thinning, size);
		flight->start_ns = flight->start_ns ?: sample->wall_ns;
	} else {
		encoder_restart(flight->encoder);
		if (ftruncate(flight->fd, (off_t)flight->bytes))
			end_part(flight);
	}
	free(bytes);
	return stream.error;
}

static const char *describe_error(int err)
{
	if (err == EEXIST)
		return "it is not a compact recording, and so is left as it is";
	return err == EWOULDBLOCK ? "another specctrl-top records to it" : strerror(err);
}

void flight_add(struct flight *flight, const struct sample *sample)
{
	struct flight_health *health = &flight->health;
	int err = prepare_part(flight) ?: append(flight, sample);

	if (err && err != flight->error)
		warning("cannot record to %s: %s; each sample tries again", flight->path,
			describe_error(err));
	if (!err && flight->error)
		warning("recording to %s again; %llu samples were lost", flight->path,
			(unsigned long long)(health->lost_samples - flight->lost_before));
	flight->error = err;

	health->all_threads = sample->workload && sample->workload->is_everything;
	health->recording = !err;
	health->bytes = flight->older.bytes + flight->bytes;
	health->oldest_ns = flight->older.start_ns ?: flight->start_ns;
	if (err) {
		health->lost_samples++;
		return;
	}
	health->newest_ns = sample->wall_ns;
	flight->lost_before = health->lost_samples;
}

static char *joined(const char *a, const char *b, const char *c)
{
	char *text;

	if (asprintf(&text, "%s%s%s", a, b, c) < 0)
		must(NULL);
	return text;
}

/* An alert gives the path to somebody who is in another folder. */
static char *absolute(const char *path)
{
	char *folder = *path == '/' ? NULL : get_current_dir_name();
	char *whole = joined(folder ?: "", folder ? "/" : "", path);

	free(folder);
	return whole;
}

struct flight *flight_open(const char *path, uint64_t most_bytes,
			   const struct recording_header *header)
{
	struct flight *flight = must_calloc(1, sizeof(*flight));
	int err;

	*flight = (struct flight){ absolute(path), .lock_fd = -1, .header = *header, .fd = -1 };
	flight->lock_path = joined(flight->path, "", ".lock");
	flight->header.flight = true;
	flight->part_bytes = MAX(most_bytes / USUAL_PARTS,
				 MIN(most_bytes / FEWEST_PARTS, SMALL_PART));
	flight->thinning = thinning_new(most_bytes, header->interval_ns);
	flight->older.path = flight->path;
	flight->health = (struct flight_health){ flight->path, .most_bytes = most_bytes };

	/* A disk that is full or has failed may mend, and the metrics are to tell of it. */
	err = hold_lock(flight);
	if (err == EWOULDBLOCK || err == ENOENT || err == ENOTDIR || err == EACCES)
		fail(EX_OSERR, "cannot record to %s: %s", path, describe_error(err));
	older_parts_list(&flight->older);
	return flight;
}

const struct flight_health *flight_health(const struct flight *flight)
{
	return &flight->health;
}

bool flight_close(struct flight *flight)
{
	bool recording = flight->health.recording;

	end_part(flight);
	close(flight->lock_fd);
	older_parts_free(&flight->older);
	free(flight->lock_path);
	free(flight->path);
	free(flight);
	return recording;
}
