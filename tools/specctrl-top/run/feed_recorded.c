// SPDX-License-Identifier: GPL-2.0-only
/* Feeds the intervals of a recording. */
#include "account/account.h"
#include "lib/fail.h"
#include "run/feed.h"

static struct sample *read_sample(struct recorded_feed *recorded)
{
	struct sample *sample = recording_next(recorded->recording);

	narrow(&recorded->narrowing, sample);
	return sample;
}

const struct sample *recorded_feed_peek(struct recorded_feed *recorded)
{
	if (!recorded->ahead)
		recorded->ahead = read_sample(recorded);
	return recorded->ahead;
}

void recorded_feed_skip(struct recorded_feed *recorded)
{
	sample_free(recorded->sample);
	recorded->sample = recorded->ahead;
	recorded->ahead = NULL;
}

static bool next(struct feed *feed, struct account *account)
{
	struct recorded_feed *recorded = (struct recorded_feed *)feed;

	if (!recorded_feed_peek(recorded))
		return false;
	account_between(account, recorded->sample, recorded->ahead);
	recorded_feed_skip(recorded);
	return true;
}

/* Reads both ends of the next interval. */
static bool read_ahead(struct recorded_feed *recorded)
{
	sample_free(recorded->sample);
	sample_free(recorded->ahead);
	recorded->sample = read_sample(recorded);
	recorded->ahead = read_sample(recorded);
	return recorded->sample && recorded->ahead;
}

static void choose_scope(struct recorded_feed *recorded, const char *path,
			 const struct options *options)
{
	const struct recording_header *header = recording_header(recorded->recording);
	const struct machine *machine = &recorded->sample->machine;
	struct cpuset covered = header->cpus, beyond = options->scope.cpus;
	struct scope *scope = &recorded->scope;

	*scope = options->scope;
	if (!options->threshold_given)
		scope->threshold = header->threshold;
	sampling_check_scope(options, machine);
	if (cpuset_empty(&covered))
		return;

	machine_add_siblings(machine, &covered);
	cpuset_remove(&beyond, &covered);
	if (!cpuset_empty(&beyond))
		fail(EX_USAGE, "-c: CPU %d is not in %s, which was recorded with -c %s",
		     cpuset_first(&beyond), path, cpuset_format(&header->cpus));
	if (scope->all_cpus)
		scope->cpus = header->cpus;
	scope->all_cpus = false;
}

void recorded_feed_open(struct recorded_feed *recorded, const char *path,
			const struct options *options)
{
	*recorded = (struct recorded_feed){ { next, options->count },
					    recording_open(path),
					    { &options->selectors } };
	if (!read_ahead(recorded)) {
		recording_close(recorded->recording);
		fail(EX_DATAERR,
		     "%s ends before its first interval does; record for at least one interval",
		     path);
	}
	if (workload_is_selected(&options->selectors) && !recorded->ahead->workload)
		fail(EX_USAGE,
		     "%s was recorded without a workload, and so has no threads to choose from; "
		     "record with --threads",
		     path);
	if (options->sleeps && !recorded->ahead->sleeps)
		fail(EX_USAGE, "%s was recorded without --sleeps, and so has none to show", path);
	choose_scope(recorded, path, options);
}

void recorded_feed_close(struct recorded_feed *recorded)
{
	sample_free(recorded->sample);
	sample_free(recorded->ahead);
	narrowing_free(&recorded->narrowing);
	recording_close(recorded->recording);
}

long recorded_feed_seek(struct recorded_feed *recorded, long number)
{
	struct recording *recording = recorded->recording;

	recording_seek(recording, number);
	if (!read_ahead(recorded)) {
		recording_seek(recording, recording_tell(recording) - 2);
		if (!read_ahead(recorded))
			fail(EX_DATAERR, "the recording has shrunk while it was being read; replay "
					 "a copy of it");
	}
	return recording_tell(recording) - 2;
}
