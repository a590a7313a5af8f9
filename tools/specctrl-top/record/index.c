// SPDX-License-Identifier: GPL-2.0-only
#include "record/index.h"

#include <stdlib.h>

#include "lib/fail.h"

/* Any sample of a plain file could have a mark. */
#define SAMPLES_A_MARK 16

/* A sample reads its two clocks one after the other, and may be preempted in between. */
#define SMALLEST_STEP_NS (0.25 * NSEC_PER_SEC)

/* Only the time of day tells how long there was between two runs, and it may have been set back. */
void instant_advance(struct instant *instant, struct stamp later)
{
	const struct stamp *earlier = &instant->stamp;

	if (instant->known)
		instant->offset_ns += greater(earlier->run == later.run ?
						      rise(earlier->time_ns, later.time_ns) :
						      rise(earlier->wall_ns, later.wall_ns),
					      1);
	instant->known = true;
	instant->stamp = later;
}

static bool keeps_time(const struct steady_clock *clock, const struct instant *instant)
{
	return fabs(rise(clock->from_wall_ns, instant->stamp.wall_ns) -
		    (instant->offset_ns - clock->from_ns)) < SMALLEST_STEP_NS;
}

/* The interval in which the clock was set goes by the old time. */
static void note_sample(struct index *index, struct stamp stamp)
{
	struct instant *end = &index->end;

	instant_advance(end, stamp);
	if (index->nr_clocks) {
		struct steady_clock *clock = &index->clocks[index->nr_clocks - 1];

		clock->to_ns = end->offset_ns;
		if (keeps_time(clock, end) || !stamp.wall_ns)
			return;
	}
	index->clocks = must_grow(index->clocks, index->nr_clocks, sizeof(*index->clocks));
	index->clocks[index->nr_clocks++] = (struct steady_clock){ end->offset_ns, end->offset_ns,
								   stamp.wall_ns };
}

static void add_mark(struct index *index, size_t part, const struct bookmark *bookmark)
{
	const struct mark *last = index->nr_marks ? &index->marks[index->nr_marks - 1] : NULL;

	if (last && last->part == part &&
	    bookmark->position - last->bookmark.position < SAMPLES_A_MARK)
		return;
	index->marks = must_grow(index->marks, index->nr_marks, sizeof(*index->marks));
	index->marks[index->nr_marks++] = (struct mark){ part, *bookmark,
							 index->nr_samples + bookmark->position,
							 index->end };
}

/* Whether the samples that lie before @stamp, and were skimmed over, can tell nothing new. */
static bool follows_steadily(const struct index *index, struct stamp stamp)
{
	struct instant later = index->end;

	instant_advance(&later, stamp);
	return stamp.run == index->end.stamp.run &&
	       keeps_time(&index->clocks[index->nr_clocks - 1], &later);
}

/* Notes each sample after the one at @from, and before the position @to. */
static void read_between(struct index *index, struct reader *reader, const struct bookmark *from,
			 long to, uint64_t run)
{
	reader->ops->go_to(reader, from);
	sample_free(reader->ops->next(reader));
	for (struct sample *sample;
	     reader->position < to && (sample = reader->ops->next(reader));) {
		sample->run = sample->run ?: run;
		if (reader->position <= to)
			note_sample(index, stamp_of(sample));
		sample_free(sample);
	}
}

void index_add_part(struct index *index, size_t part, struct reader *reader, uint64_t run,
		    struct stamp following)
{
	struct bookmark last = { .position = -1 }, next;
	struct stamp stamp = {};

	reader->ops->go_to(reader, &reader->start);
	while (reader->ops->skim(reader, &next, &stamp)) {
		stamp.run = stamp.run ?: run;
		if (last.position >= 0 && next.position > last.position + 1 &&
		    !follows_steadily(index, stamp)) {
			struct stamp again;

			read_between(index, reader, &last, next.position, run);
			reader->ops->go_to(reader, &next);
			reader->ops->skim(reader, &next, &again);
		}
		note_sample(index, stamp);
		add_mark(index, part, &next);
		last = next;
	}
	if (last.position >= 0 && reader->position > last.position + 1 &&
	    !(following.run && follows_steadily(index, following)))
		read_between(index, reader, &last, reader->position, run);
	index->nr_samples += reader->position;
}

void index_free(struct index *index)
{
	free(index->marks);
	free(index->clocks);
}

const struct mark *index_find(const struct index *index, long position, double offset_ns)
{
	size_t i = index->nr_marks;

	if (!i)
		return NULL;
	while (--i && (index->marks[i].position > position ||
		       index->marks[i].instant.offset_ns > offset_ns))
		;
	return &index->marks[i];
}
