/* SPDX-License-Identifier: GPL-2.0-only */
/* Packs one column of numbers so that it compresses well. format.rst has the layouts. */
#ifndef RECORD_NUMBERS_H
#define RECORD_NUMBERS_H

#include <stdio.h>

#include "lib/base.h"

/* A column of numbers that have no more significant bits than this takes two bytes for each. */
#define SHORT_NUMBER_BITS 8

/* Writes a tag and then @numbers, which it overwrites. */
void numbers_write(uint64_t *numbers, size_t count, FILE *out);

/* Returns how many bytes follow @tag, or 0 if that is no tag for numbers. */
size_t numbers_size(int tag, size_t count);
void numbers_read(uint64_t *numbers, size_t count, int tag, const uint8_t *bytes);

/* Returns the value of the lowest bit that @number keeps, if it is cut to so many @bits. */
static inline uint64_t number_step(uint64_t number, int bits)
{
	return 1ULL << MAX(64 - __builtin_clzll(number | 1) - bits, 0);
}

#endif
