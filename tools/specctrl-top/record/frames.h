/* SPDX-License-Identifier: GPL-2.0-only */
/* The frames of a compact recording. Each holds one sample, compressed and with a checksum. */
#ifndef RECORD_FRAMES_H
#define RECORD_FRAMES_H

#include <stdio.h>
#include <zstd.h>

#include "record/lines.h"

/* A key frame stands by itself, and any other holds the differences from the one before it. */
void frame_write(bool is_key, const char *content, size_t size, FILE *out);

enum frame_status {
	FRAME_WHOLE,
	FRAME_NONE, /* the file has ended */
	FRAME_CUT,
	FRAME_DAMAGED,
};

struct frame {
	struct place place;
	bool is_key;
	const char *packed; /* It lasts until @lines is next used. */
	size_t packed_size;

	char *content;
	size_t size;
	ZSTD_DCtx *context;
};

/* Takes the next frame in hand, which is quick. */
enum frame_status frame_next(struct frame *frame, struct lines *lines);

/* Fills in its content. */
enum frame_status frame_unpack(struct frame *frame, struct lines *lines);
void frame_free(struct frame *frame);

#endif
