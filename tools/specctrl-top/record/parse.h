/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads machines and samples from a recording's lines, and checks all that analysis trusts. */
#ifndef RECORD_PARSE_H
#define RECORD_PARSE_H

#include "record/fields.h"

/* These members of a sample say when it was taken. */
struct stamp {
	uint64_t time_ns, wall_ns, run, number;
};

static inline struct stamp stamp_of(const struct sample *sample)
{
	return (struct stamp){ sample->time_ns, sample->wall_ns, sample->run, sample->number };
}

/* Reads no more of a sample than those. */
bool parse_stamp(struct stamp *stamp, struct json_object *object, struct damage *damage);

/* Frees what @machine held. It is to be freed in turn, even after damage. */
bool parse_machine(struct machine *machine, struct json_object *object, struct damage *damage);

/* @sample is new, and has its machine. @earlier may be NULL. */
bool parse_sample(struct sample *sample, const struct sample *earlier, struct json_object *object,
		  struct damage *damage);

/* The same for a sample whose CPUs have come from elsewhere. It checks them too. */
bool parse_rest_of_sample(struct sample *sample, const struct sample *earlier,
			  struct json_object *object, struct damage *damage);

#endif
