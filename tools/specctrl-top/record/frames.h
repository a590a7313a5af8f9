/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The frames of a compact recording. Each holds one sample, compressed and with a checksum. A key
 * frame stands by itself, and any other needs all of those since the last key frame.
 */
#ifndef RECORD_FRAMES_H
#define RECORD_FRAMES_H

#include <stdio.h>
#include <zstd.h>

#include "record/lines.h"

/* It starts out zeroed. */
struct frame_writer {
	ZSTD_CCtx *context;
	uint32_t checksum;
};

void frame_write(struct frame_writer *writer, bool is_key, const char *content, size_t size,
		 FILE *out);
void frame_writer_free(struct frame_writer *writer);

enum frame_status {
	FRAME_WHOLE,
	FRAME_NONE, /* the file has ended */
	FRAME_CUT,
	FRAME_DAMAGED, /* it has been passed, up to the next frame */
};

struct frame {
	struct place place;
	int format;
	bool is_key;
	size_t packed_size;

	char *content;
	size_t size, room;
	ZSTD_DCtx *context;
	uint32_t checksum;
};

/* Reads the head of the next frame. One that is whole must then be unpacked or passed. */
enum frame_status frame_next(struct frame *frame, struct lines *lines);

/* Fills in its content. */
enum frame_status frame_unpack(struct frame *frame, struct lines *lines);

/* Goes past it, and in a file does not even read it. */
enum frame_status frame_pass(struct frame *frame, struct lines *lines);
void frame_free(struct frame *frame);

/* Goes to the first frame that begins within @most bytes. Returns false if there is none. */
bool frame_find(struct lines *lines, size_t most);

#endif
