/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads JSON objects, each on one line or spread over several as jq does, in bounded memory. */
#ifndef RECORD_OBJECTS_H
#define RECORD_OBJECTS_H

#include "record/fields.h"
#include "record/lines.h"

struct objects {
	struct lines lines;
	const char *unit; /* This is what a place counts. */
	struct json_tokener *tokener;
	struct line line; /* This is the first line of the object in hand. */
	bool cut;	  /* The file ends in the middle of that object. */
};

/* The arguments are those of source_open(). These fail with EX_DATAERR. */
void objects_open(struct objects *objects, const char *name, int fd, bool is_part);
void objects_close(struct objects *objects);

/* Takes the first line of the next object in hand. Returns false at the end. */
bool objects_next(struct objects *objects);

/* Reads the rest of it. Returns NULL if it is cut short, or is not one JSON object. */
struct json_object *objects_parse(struct objects *objects);

/* The same for text that has come from elsewhere in the file. */
struct json_object *objects_parse_text(struct objects *objects, const char *text, size_t length);

/* These fail, naming the file and the line. @kind is what was being read. */
__noreturn void objects_reject_damage(const struct objects *objects, const char *kind,
				      struct damage *damage);
__noreturn __printf(2, 3) void objects_reject(const struct objects *objects, const char *format,
					      ...);

#endif
