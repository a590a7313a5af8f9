// SPDX-License-Identifier: GPL-2.0-only
/* Feeds the intervals of a recording. */
#include "account/account.h"
#include "account/unseen_threads.h"
#include "lib/fail.h"
#include "run/feed.h"
#include "view/words/gap_text.h"

void recorded_feed_skip(struct recorded_feed *recorded)
{
	sample_free(recorded->sample);
	recorded->sample = recorded->ahead;
	recorded->sample_ns = recorded->ahead_ns;
	recorded->ahead = NULL;
}

/* Returns the moment at @offset_ns, by the clock of a sample that is at @sample_ns. */
static struct moment moment_at(double offset_ns, const struct sample *sample, double sample_ns)
{
	return (struct moment){ offset_ns, sample->wall_ns + llround(offset_ns - sample_ns) };
}

/* Only the part that is in the range counts. Gaps with no interval between them are one. */
static void note_gap(struct recorded_feed *recorded, enum gap_cause cause)
{
	double from_ns = fmax(recorded->sample_ns, recorded->range.from_ns);
	double to_ns = fmin(recorded->ahead_ns, recorded->range.to_ns);
	struct gap *gap = &recorded->gap;

	if (time_range_begins_after(&recorded->range, recorded->sample_ns, recorded->ahead_ns) ||
	    time_range_ends_before(&recorded->range, recorded->sample_ns, recorded->ahead_ns))
		return;
	if (!gap->cause)
		gap->from = moment_at(from_ns, recorded->sample, recorded->sample_ns);
	gap->to = moment_at(to_ns, recorded->ahead, recorded->ahead_ns);
	gap->cause = MAX(gap->cause, cause);
}

/*
 * A sample has the threads' times since the one before it. Where samples have no numbers, only an
 * interval's length shows that a line may have been removed. No interval but the last is under half
 * as long as the header says.
 */
static void allow_for_removed_lines(const struct recorded_feed *recorded)
{
	double usual_ns = (double)recording_header(recorded->recording)->interval_ns;
	double ns = recorded->ahead_ns - recorded->sample_ns;
	struct sample *end = recorded->ahead;

	if (end->workload && !end->number && ns >= 1.5 * usual_ns)
		workload_allow_unseen(end->workload, ns - usual_ns / 2, &end->machine.online);
}

/* Reads on until the two samples in hand make an interval. */
static bool read_interval(struct recorded_feed *recorded)
{
	while (!recorded->ahead) {
		enum gap_cause cause;

		recorded->ahead = recording_next(recorded->recording);
		if (!recorded->ahead)
			return false;
		recorded->ahead_ns = recording_offset_ns(recorded->recording);
		narrow(&recorded->narrowing, recorded->ahead);
		cause = recording_gap(recorded->recording);
		if (recorded->sample && cause)
			note_gap(recorded, cause);
		if (!recorded->sample || cause)
			recorded_feed_skip(recorded);
		else
			allow_for_removed_lines(recorded);
	}
	return true;
}

static bool has_interval(struct recorded_feed *recorded)
{
	return recorded->sample_ns < recorded->range.to_ns && read_interval(recorded) &&
	       !time_range_ends_before(&recorded->range, recorded->sample_ns, recorded->ahead_ns);
}

const struct sample *recorded_feed_peek(struct recorded_feed *recorded)
{
	bool more = has_interval(recorded);

	if (recorded->gap.cause && recorded->tell_gap)
		recorded->tell_gap(recorded, &recorded->gap);
	recorded->gap.cause = GAP_NONE;
	return more ? recorded->ahead : NULL;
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

static void tell_gap(struct recorded_feed *recorded, const struct gap *gap)
{
	if (recorded->feed.whole) {
		whole_run_skip(recorded->feed.whole, gap);
		return;
	}
	warning("%s has a gap from %s", recorded->path, gap_text(gap));
	say_forget();
}

static void forget_samples(struct recorded_feed *recorded)
{
	recorded_feed_skip(recorded);
	recorded_feed_skip(recorded);
	recorded->sample_ns = -INFINITY;
}

/* Returns false if no interval ends after the range has begun. */
static bool go_to_start(struct recorded_feed *recorded)
{
	const struct time_range *range = &recorded->range;

	if (range->from_ns > recorded->ahead_ns && recording_can_rewind(recorded->recording)) {
		recording_seek_before(recorded->recording, range->from_ns);
		forget_samples(recorded);
		recorded->gap.cause = GAP_NONE;
	}
	while (read_interval(recorded) &&
	       time_range_begins_after(range, recorded->sample_ns, recorded->ahead_ns))
		recorded_feed_skip(recorded);
	return has_interval(recorded);
}

static __noreturn void reject_stretch(struct recorded_feed *recorded, uint64_t start_wall_ns)
{
	if (recorded->gap.cause)
		fail(EX_USAGE, "%s has no interval between --from and --to, but a gap from %s",
		     recorded->path, gap_text(&recorded->gap));
	while (read_interval(recorded))
		recorded_feed_skip(recorded);
	time_range_reject_empty(recorded->path, start_wall_ns, recorded->sample_ns);
}

static void choose_scope(struct recorded_feed *recorded, const struct options *options)
{
	const struct recording_header *header = recording_header(recorded->recording);
	const struct machine *machine = &recorded->sample->machine;
	struct cpuset covered = header->cpus, beyond = options->scope.cpus;
	struct scope *scope = &recorded->scope;

	*scope = options->scope;
	if (!options->threshold_given)
		scope->threshold = header->threshold;
	scope->stall_ns = scope->stall_ns ?: (double)header->stall_ns;
	sampling_check_scope(options, machine);
	if (cpuset_empty(&covered))
		return;

	machine_add_siblings(machine, &covered);
	cpuset_remove(&beyond, &covered);
	if (!cpuset_empty(&beyond))
		fail(EX_USAGE, "-c: CPU %d is not in %s, which was recorded with -c %s",
		     cpuset_first(&beyond), recorded->path, cpuset_format(&header->cpus));
	if (scope->all_cpus)
		scope->cpus = header->cpus;
	scope->all_cpus = false;
}

/* A flight recording may have had no workload in its earlier runs. */
static void check_contents(const struct recorded_feed *recorded, const struct options *options)
{
	if (workload_is_selected(&options->selectors) && !recorded->ahead->workload)
		fail(EX_USAGE,
		     "%s was recorded without a workload%s, and so has no threads to choose from; "
		     "%s",
		     recorded->path,
		     recording_header(recorded->recording)->flight ? " at first" : "",
		     recording_header(recorded->recording)->flight ? "give a later --from" :
								     "record with --threads");
	if (options->sleeps && !recorded->ahead->sleeps)
		fail(EX_USAGE, "%s was recorded without --sleeps, and so has none to show",
		     recorded->path);
}

void recorded_feed_open(struct recorded_feed *recorded, const char *path,
			const struct options *options)
{
	uint64_t start_wall_ns;

	*recorded = (struct recorded_feed){
		.feed = { next, options->count },
		.path = path,
		.recording = recording_open(path, time_range_needs_rewind(options)),
		.narrowing = { &options->selectors },
		.tell_gap = tell_gap,
	};
	recorded->range = time_range_choose(recorded->recording, options);
	if (!read_interval(recorded)) {
		recording_close(recorded->recording);
		fail(EX_DATAERR,
		     "%s ends before its first interval does; record for at least one interval",
		     path);
	}
	start_wall_ns = moment_at(0, recorded->sample, recorded->sample_ns).wall_ns;
	if (!go_to_start(recorded))
		reject_stretch(recorded, start_wall_ns);
	recorded->first_position = recording_tell(recorded->recording) - 2;
	check_contents(recorded, options);
	choose_scope(recorded, options);
}

bool recorded_feed_close(struct recorded_feed *recorded)
{
	forget_samples(recorded);
	narrowing_free(&recorded->narrowing);
	return recording_close(recorded->recording);
}

static bool go_to(struct recorded_feed *recorded, long position)
{
	recording_seek(recorded->recording, position);
	forget_samples(recorded);
	return has_interval(recorded);
}

/* Returns a position from which no interval of the range begins, and that is near the last. */
static long find_end(struct recorded_feed *recorded)
{
	recording_seek_before(recorded->recording, recorded->range.to_ns);
	forget_samples(recorded);
	while (has_interval(recorded))
		recorded_feed_skip(recorded);
	return recording_tell(recorded->recording) - 1;
}

/* The end of the recording is not read for this, as damage there must not hide the rest. */
long recorded_feed_length(struct recorded_feed *recorded)
{
	if (isfinite(recorded->range.to_ns))
		return 1 + recorded_feed_seek(recorded, LONG_MAX);
	return recording_length(recorded->recording) - 1 - recorded->first_position;
}

long recorded_feed_seek(struct recorded_feed *recorded, long number)
{
	long first = recorded->first_position;

	if (!go_to(recorded, first + MIN(number, LONG_MAX - first))) {
		for (long position = find_end(recorded); !go_to(recorded, --position);)
			if (position <= first)
				fail(EX_DATAERR,
				     "the recording has shrunk while it was being read; "
				     "replay a copy of it");
	}
	recorded->gap.cause = GAP_NONE;
	return recording_tell(recorded->recording) - 2 - first;
}
