// SPDX-License-Identifier: GPL-2.0-only
#include "record/frames.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "lib/fail.h"

#define LARGEST_FRAME ((size_t)(LONGEST_LINE_MIB - 1) << 20)

/* Higher levels gain little on counters, and take more memory. */
#define LEVEL 3

/* The names of a few thousand threads must still be in reach when the next frame has them too. */
#define WINDOW_LOG 20

/* Each block has statistics of its own, and one column is unlike the next. */
#define BLOCK_SIZE 4096

/* A search for a frame reads this much at a time. */
#define SEARCH_SIZE 4096

/* The size comes twice, so that a damaged one is not taken for a file that was cut short. */
struct head {
	char tag[4];
	uint32_t size, inverted_size;
};

/* Each format has tags of its own, so that frames can be read even without their header. */
static const struct kind {
	char tag[4];
	int format;
	bool is_key;
} kinds[] = {
	{ "RISE", 3, false },
	{ "KEY ", 3, true },
	{ "rise", 2, false },
	{ "key ", 2, true },
};

static uint32_t checksum_after(uint32_t earlier, bool is_key, const char *packed, size_t size)
{
	return crc32(is_key ? 0 : earlier, (const Bytef *)packed, size);
}

static size_t pack(struct frame_writer *writer, bool is_key, ZSTD_inBuffer in, ZSTD_outBuffer out)
{
	size_t left;

	if (!writer->context) {
		writer->context = must(ZSTD_createCCtx());
		ZSTD_CCtx_setParameter(writer->context, ZSTD_c_compressionLevel, LEVEL);
		ZSTD_CCtx_setParameter(writer->context, ZSTD_c_windowLog, WINDOW_LOG);
	}
	if (is_key)
		ZSTD_CCtx_reset(writer->context, ZSTD_reset_session_only);
	for (size_t size = in.size; in.pos < size;) {
		in.size = MIN(in.pos + BLOCK_SIZE, size);
		left = ZSTD_compressStream2(writer->context, &out, &in, ZSTD_e_flush);
		if (left)
			fail(EX_OSERR, "cannot compress a sample: %s", ZSTD_getErrorName(left));
	}
	return out.pos;
}

void frame_write(struct frame_writer *writer, bool is_key, const char *content, size_t size,
		 FILE *out)
{
	size_t room = ZSTD_compressBound(BLOCK_SIZE) * (size / BLOCK_SIZE + 1);
	char *packed = must(malloc(room));
	struct head head;

	size = pack(writer, is_key, (ZSTD_inBuffer){ content, size },
		    (ZSTD_outBuffer){ packed, room });
	writer->checksum = checksum_after(writer->checksum, is_key, packed, size);

	head.size = sizeof(writer->checksum) + size;
	head.inverted_size = ~head.size;
	memcpy(head.tag, kinds[is_key].tag, sizeof(head.tag));
	fwrite(&head, sizeof(head), 1, out);
	fwrite(&writer->checksum, sizeof(writer->checksum), 1, out);
	fwrite(packed, size, 1, out);
	free(packed);
}

void frame_writer_free(struct frame_writer *writer)
{
	ZSTD_freeCCtx(writer->context);
}

/* Returns NULL if @bytes are no frame's head. */
static const struct kind *parse_head(const char *bytes, size_t *size)
{
	struct head head;

	memcpy(&head, bytes, sizeof(head));
	*size = head.size;
	if (head.size != ~head.inverted_size || head.size <= sizeof(uint32_t) ||
	    head.size > LARGEST_FRAME)
		return NULL;
	for_each_entry(kind, kinds)
		if (!memcmp(head.tag, kind->tag, sizeof(head.tag)))
			return kind;
	return NULL;
}

bool frame_find(struct lines *lines, size_t most)
{
	for (size_t size; most; most--) {
		const char *bytes = lines_peek(lines, sizeof(struct head));

		if (!bytes || parse_head(bytes, &size))
			return bytes;
		lines_skip(lines, 1);
		if (lines_in_hand(lines) < sizeof(struct head))
			lines_peek(lines, SEARCH_SIZE);
	}
	return false;
}

/* A power cut leaves NULs where the end of the file was to be. */
static enum frame_status pass_damage(struct lines *lines, char last_byte)
{
	size_t left;

	if (frame_find(lines, SIZE_MAX))
		return FRAME_DAMAGED;
	left = lines_in_hand(lines);
	if (left)
		last_byte = lines_peek(lines, left)[left - 1];
	lines_skip(lines, left);
	return last_byte ? FRAME_DAMAGED : FRAME_CUT;
}

enum frame_status frame_next(struct frame *frame, struct lines *lines)
{
	const char *bytes = lines_peek(lines, sizeof(struct head));
	const struct kind *kind;

	frame->place = lines->next;
	if (!bytes)
		return lines_more_in_hand(lines) ? FRAME_CUT : FRAME_NONE;
	lines->next.line++;
	kind = parse_head(bytes, &frame->packed_size);
	if (!kind)
		return pass_damage(lines, 0);
	frame->format = kind->format;
	frame->is_key = kind->is_key;
	lines_skip(lines, sizeof(struct head));
	return FRAME_WHOLE;
}

enum frame_status frame_pass(struct frame *frame, struct lines *lines)
{
	if (!lines->source.can_seek && !lines_peek(lines, frame->packed_size))
		return FRAME_CUT;

	/* The last byte shows that the frame is all there. */
	lines_skip(lines, frame->packed_size - 1);
	if (!lines_peek(lines, 1))
		return FRAME_CUT;
	lines_skip(lines, 1);
	return FRAME_WHOLE;
}

/* In format 2 each frame is a zstd frame. In format 3 it goes on with that of its key frame. */
static bool decompress(struct frame *frame, ZSTD_inBuffer in)
{
	ZSTD_outBuffer out = { frame->content, frame->room };
	size_t wanted;

	frame->context = frame->context ?: must(ZSTD_createDCtx());
	if (frame->is_key || frame->format == 2)
		ZSTD_DCtx_reset(frame->context, ZSTD_reset_session_only);
	do {
		if (out.pos == out.size) {
			frame->room = MAX(2 * frame->room, ZSTD_DStreamOutSize());
			frame->content = must(realloc(frame->content, frame->room));
			out = (ZSTD_outBuffer){ frame->content, frame->room, out.pos };
		}
		wanted = ZSTD_decompressStream(frame->context, &out, &in);
		if (ZSTD_isError(wanted) || out.pos > LARGEST_FRAME)
			return false;
	} while (in.pos < in.size || (wanted && out.pos == out.size));
	frame->size = out.pos;
	return out.pos && (frame->format != 2 || !wanted);
}

static bool unpack(struct frame *frame, const char *packed, size_t size)
{
	uint32_t stored;

	if (frame->format == 2)
		return decompress(frame, (ZSTD_inBuffer){ packed, size });
	memcpy(&stored, packed, sizeof(stored));
	packed += sizeof(stored);
	size -= sizeof(stored);
	frame->checksum = checksum_after(frame->checksum, frame->is_key, packed, size);
	return stored == frame->checksum && decompress(frame, (ZSTD_inBuffer){ packed, size });
}

enum frame_status frame_unpack(struct frame *frame, struct lines *lines)
{
	const char *packed = lines_peek(lines, frame->packed_size);
	char last_byte;
	bool whole;

	if (!packed)
		return FRAME_CUT;
	last_byte = packed[frame->packed_size - 1];
	whole = unpack(frame, packed, frame->packed_size);
	lines_skip(lines, frame->packed_size);
	return whole ? FRAME_WHOLE : pass_damage(lines, last_byte);
}

void frame_free(struct frame *frame)
{
	ZSTD_freeDCtx(frame->context);
	free(frame->content);
}
