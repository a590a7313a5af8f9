// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cpuset.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

#define WORDS (CPU_LIMIT / 64)

/* Most of a set is empty, and memcmp() crosses that many times faster than a loop does. */
static bool is_empty_from(const struct cpuset *set, int word)
{
	static const struct cpuset empty;

	return !memcmp(set->words + word, empty.words, (WORDS - word) * sizeof(*set->words));
}

int cpuset_find(const struct cpuset *set, int from)
{
	int word = from / 64;
	uint64_t rest = word < WORDS ? set->words[word] >> (from % 64) : 0;

	if (rest)
		return from + __builtin_ctzll(rest);
	if (++word >= WORDS || is_empty_from(set, word))
		return -1;
	while (!set->words[word])
		word++;
	return word * 64 + __builtin_ctzll(set->words[word]);
}

int cpuset_last(const struct cpuset *set)
{
	for (int i = WORDS - 1; i >= 0; i--)
		if (set->words[i])
			return i * 64 + 63 - __builtin_clzll(set->words[i]);
	return -1;
}

int cpuset_run_end(const struct cpuset *set, int first)
{
	while (first + 1 < CPU_LIMIT && cpuset_has(set, first + 1))
		first++;
	return first;
}

int cpuset_count(const struct cpuset *set)
{
	int count = 0;

	for (int i = 0; i < WORDS; i++)
		count += __builtin_popcountll(set->words[i]);
	return count;
}

bool cpuset_equal(const struct cpuset *a, const struct cpuset *b)
{
	return !memcmp(a, b, sizeof(*a));
}

bool cpuset_meets(const struct cpuset *a, const struct cpuset *b)
{
	uint64_t common = 0;

	for (int i = 0; i < WORDS; i++)
		common |= a->words[i] & b->words[i];
	return common;
}

bool cpuset_covers(const struct cpuset *set, const struct cpuset *part)
{
	uint64_t outside = 0;

	for (int i = 0; i < WORDS; i++)
		outside |= part->words[i] & ~set->words[i];
	return !outside;
}

void cpuset_or(struct cpuset *set, const struct cpuset *other)
{
	for (int i = 0; i < WORDS; i++)
		set->words[i] |= other->words[i];
}

void cpuset_and(struct cpuset *set, const struct cpuset *other)
{
	for (int i = 0; i < WORDS; i++)
		set->words[i] &= other->words[i];
}

void cpuset_remove(struct cpuset *set, const struct cpuset *other)
{
	for (int i = 0; i < WORDS; i++)
		set->words[i] &= ~other->words[i];
}

static int parse_cpu(const char **text)
{
	unsigned long cpu;
	char *end;

	if (!isdigit((unsigned char)**text))
		return -EINVAL;
	cpu = strtoul(*text, &end, 10);
	*text = end;
	return cpu < CPU_LIMIT ? (int)cpu : -ERANGE;
}

static int add_list(struct cpuset *set, const char *text)
{
	while (*text) {
		int first = parse_cpu(&text), last = first;

		if (first >= 0 && *text == '-') {
			text++;
			last = parse_cpu(&text);
		}
		if (last < 0)
			return last;
		if (last < first || (*text && (*text++ != ',' || !*text)))
			return -EINVAL;
		while (first <= last)
			cpuset_add(set, first++);
	}
	return 0;
}

static int add_mask(struct cpuset *set, const char *text)
{
	static const char digits[] = "0123456789abcdef";
	size_t base = 0;

	for (const char *c = text + strlen(text); c-- > text;) {
		const char *digit = strchr(digits, tolower((unsigned char)*c));

		if (*c == ',') {
			base = roundup(base, 32);
			continue;
		}
		if (!digit)
			return -EINVAL;
		if (digit > digits && base >= CPU_LIMIT)
			return -ERANGE;
		if (digit > digits)
			set->words[base / 64] |= (uint64_t)(digit - digits) << (base % 64);
		base += 4;
	}
	return 0;
}

static int parse(struct cpuset *set, const char *text, int (*add)(struct cpuset *, const char *))
{
	int err;

	memset(set, 0, sizeof(*set));
	err = add(set, text);
	if (err)
		memset(set, 0, sizeof(*set));
	return err;
}

int cpuset_parse_list(struct cpuset *set, const char *text)
{
	return parse(set, text, add_list);
}

int cpuset_parse_mask(struct cpuset *set, const char *text)
{
	return parse(set, text, add_mask);
}

char *cpuset_format(const struct cpuset *set)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (int first, last = -1; (first = cpuset_next(set, last)) >= 0;) {
		fprintf(out, "%s%d", last < 0 ? "" : ",", first);
		last = cpuset_run_end(set, first);
		if (last > first)
			fprintf(out, "-%d", last);
	}
	fclose(out);
	return must(text);
}
