// SPDX-License-Identifier: GPL-2.0-only
#include "record/numbers.h"

#include <string.h>

#include "model/sample.h"

/* A tag has the numbers' width in bytes, and these. */
#define TAG_WIDTH   0x0f
#define TAG_ROUNDED 0x10
#define TAG_STEPS   0x40
#define TAG_SHORT   0x80 /* This one stands alone. */

static int length_of(uint64_t number)
{
	return number ? 64 - __builtin_clzll(number) : 0;
}

static bool are_short(const uint64_t *numbers, size_t count)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < count; i++) {
		if (numbers[i] & (number_step(numbers[i], SHORT_NUMBER_BITS) - 1))
			return false;
		bits |= numbers[i];
	}
	return bits >> SHORT_NUMBER_BITS;
}

/*
 * Lengths count down from the greatest. A column of bounds then has the very bytes of the column
 * that it bounds, and costs nothing.
 */
static void write_short(const uint64_t *numbers, size_t count, FILE *out)
{
	int longest = 0;

	for (size_t i = 0; i < count; i++)
		longest = MAX(longest, length_of(numbers[i]));
	fputc(TAG_SHORT, out);
	fputc(longest, out);
	for (size_t i = 0; i < count; i++)
		fputc_unlocked(numbers[i] ? longest - length_of(numbers[i]) : 0, out);
	for (size_t i = 0; i < count; i++)
		fputc_unlocked(numbers[i] ?
				       (int)(numbers[i] << (64 - length_of(numbers[i])) >> 56) :
				       0,
			       out);
}

static void read_short(uint64_t *numbers, size_t count, const uint8_t *bytes)
{
	for (size_t i = 0; i < count; i++)
		numbers[i] = (uint64_t)bytes[1 + count + i] << 56 >>
			     ((64 - bytes[0] + bytes[1 + i]) & 63);
}

/* Ids and indexes mostly rise by little, and so are stored as differences. */
static bool rise_slowly(const uint64_t *numbers, size_t count)
{
	size_t near = 0, rises = 0;

	for (size_t i = 1; i < count; i++) {
		near += numbers[i] - numbers[i - 1] < 256;
		rises += numbers[i] > numbers[i - 1];
	}
	return count > 16 && near > count * 7 / 8 && rises > 8 * (count - 1 - near);
}

/* Bytes of equal weight go together, since the high ones are much alike and so compress well. */
void numbers_write(uint64_t *numbers, size_t count, FILE *out)
{
	bool in_steps = rise_slowly(numbers, count);
	uint64_t unit = ROUNDED_NS, bits = 0;
	int64_t least = INT64_MAX;
	int width;

	if (!in_steps && are_short(numbers, count)) {
		write_short(numbers, count, out);
		return;
	}
	for (size_t i = count; i--;) {
		numbers[i] -= in_steps && i ? numbers[i - 1] : 0;
		least = MIN(least, (int64_t)numbers[i]);
	}
	for (size_t i = 0; i < count; i++) {
		numbers[i] -= (uint64_t)least;
		unit = numbers[i] % ROUNDED_NS ? 1 : unit;
	}
	for (size_t i = 0; i < count; i++) {
		numbers[i] = unit > 1 ? numbers[i] / ROUNDED_NS : numbers[i];
		bits |= numbers[i];
	}
	width = (length_of(bits) + 7) / 8;

	fputc(width | (unit > 1 ? TAG_ROUNDED : 0) | (in_steps ? TAG_STEPS : 0), out);
	fwrite(&least, sizeof(least), 1, out);
	for (int byte = 0; byte < width; byte++)
		for (size_t i = 0; i < count; i++)
			fputc_unlocked((uint8_t)(numbers[i] >> 8 * byte), out);
}

size_t numbers_size(int tag, size_t count)
{
	if (tag == TAG_SHORT)
		return 1 + 2 * count;
	if ((tag & ~(TAG_ROUNDED | TAG_STEPS)) > (int)sizeof(uint64_t))
		return 0;
	return sizeof(uint64_t) + (tag & TAG_WIDTH) * count;
}

void numbers_read(uint64_t *numbers, size_t count, int tag, const uint8_t *bytes)
{
	uint64_t least, unit = tag & TAG_ROUNDED ? ROUNDED_NS : 1, before = 0;

	if (tag == TAG_SHORT) {
		read_short(numbers, count, bytes);
		return;
	}
	memcpy(&least, bytes, sizeof(least));
	bytes += sizeof(least);
	memset(numbers, 0, count * sizeof(*numbers));
	for (int byte = 0; byte < (tag & TAG_WIDTH); byte++, bytes += count)
		for (size_t i = 0; i < count; i++)
			numbers[i] |= (uint64_t)bytes[i] << 8 * byte;
	for (size_t i = 0; i < count; i++) {
		numbers[i] = numbers[i] * unit + least + before;
		before = tag & TAG_STEPS ? numbers[i] : 0;
	}
}
