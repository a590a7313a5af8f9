// SPDX-License-Identifier: GPL-2.0-only
#include "record/frames.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

#define LARGEST_FRAME ((size_t)(LONGEST_LINE_MIB - 1) << 20)

/* Higher levels gain little on counters, and take more memory. */
#define LEVEL 1

/* The size comes twice, so that a damaged one is not taken for a file that was cut short. */
struct head {
	char kind[4];
	uint32_t size, inverted_size;
};

static const char kinds[2][4] = { "rise", "key " };

void frame_write(bool is_key, const char *content, size_t size, FILE *out)
{
	ZSTD_CCtx *context = must(ZSTD_createCCtx());
	size_t room = ZSTD_compressBound(size);
	char *packed = must(malloc(room));
	struct head head;

	ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
	size = ZSTD_compress2(context, packed, room, content, size);
	if (ZSTD_isError(size))
		fail(EX_OSERR, "cannot compress a sample: %s", ZSTD_getErrorName(size));

	head = (struct head){ .size = size, .inverted_size = ~size };
	memcpy(head.kind, kinds[is_key], sizeof(head.kind));
	fwrite(&head, sizeof(head), 1, out);
	fwrite(packed, size, 1, out);
	free(packed);
	ZSTD_freeCCtx(context);
}

/* A power cut leaves NULs where the end of the file was to be. */
static enum frame_status cut_or_damaged(struct lines *lines, char last_byte)
{
	const char *byte;

	while (!last_byte && (byte = lines_take(lines, 1)))
		last_byte = *byte;
	return last_byte ? FRAME_DAMAGED : FRAME_CUT;
}

enum frame_status frame_next(struct frame *frame, struct lines *lines)
{
	const char *bytes;
	struct head head;

	frame->place = lines->next;
	bytes = lines_take(lines, sizeof(head));
	if (!bytes)
		return lines_more_in_hand(lines) ? FRAME_CUT : FRAME_NONE;
	memcpy(&head, bytes, sizeof(head));
	frame->is_key = !memcmp(head.kind, kinds[true], sizeof(head.kind));
	if ((!frame->is_key && memcmp(head.kind, kinds[false], sizeof(head.kind)) != 0) ||
	    head.size != ~head.inverted_size || !head.size || head.size > LARGEST_FRAME)
		return cut_or_damaged(lines, bytes[sizeof(head) - 1]);

	frame->packed_size = head.size;
	frame->packed = lines_take(lines, head.size);
	lines->next.line++;
	return frame->packed ? FRAME_WHOLE : FRAME_CUT;
}

enum frame_status frame_unpack(struct frame *frame, struct lines *lines)
{
	unsigned long long size = ZSTD_getFrameContentSize(frame->packed, frame->packed_size);
	char last_byte = frame->packed[frame->packed_size - 1];

	if (!size || size > LARGEST_FRAME)
		return cut_or_damaged(lines, last_byte);
	frame->context = frame->context ?: must(ZSTD_createDCtx());
	frame->content = must(realloc(frame->content, size));
	frame->size = ZSTD_decompressDCtx(frame->context, frame->content, size, frame->packed,
					  frame->packed_size);
	return frame->size == size ? FRAME_WHOLE : cut_or_damaged(lines, last_byte);
}

void frame_free(struct frame *frame)
{
	ZSTD_freeDCtx(frame->context);
	free(frame->content);
}
