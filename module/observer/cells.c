// SPDX-License-Identifier: GPL-2.0-only
/* Turns a row into text. */
#include <linux/bitops.h>
#include <linux/kernel.h>

#include "cells.h"

static const char *const bit_names[] = {
	[0] = "IBRS",	     [1] = "STIBP",	  [2] = "SSBD",	       [3] = "IPRED_DIS_U",
	[4] = "IPRED_DIS_S", [5] = "RRSBA_DIS_U", [6] = "RRSBA_DIS_S", [7] = "PSFD",
	[8] = "DDPD_U",	     [10] = "BHI_DIS_S",
};

static const char *const evidence_names[] = {
	[NO_EVIDENCE] = "-",
	[INFERRED] = "inferred",
	[OBSERVED] = "observed",
	[HARDWARE] = "hardware",
};

static __printf(2, 3) const char *format(char *buf, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(buf, CELL_SIZE, fmt, args);
	va_end(args);
	return buf;
}

/* Appends the names of @bits, each after @sign, and returns the new length. */
static int append_bits(char *buf, int len, unsigned long bits, const char *sign)
{
	unsigned int bit;

	for_each_set_bit(bit, &bits, BITS_PER_LONG) {
		len += scnprintf(buf + len, CELL_SIZE - len, "%s%s", len ? "," : "", sign);
		if (bit < ARRAY_SIZE(bit_names) && bit_names[bit])
			len += scnprintf(buf + len, CELL_SIZE - len, "%s", bit_names[bit]);
		else
			len += scnprintf(buf + len, CELL_SIZE - len, "bit%u", bit);
	}
	return len;
}

static const char *format_drift(const struct row *row, const struct drift *drift, char *buf)
{
	if (!row->reading.taken)
		return "?";
	return append_bits(buf, append_bits(buf, 0, drift->set, "+"), drift->clear, "-") ? buf :
											   "-";
}

static const char *cached_cell(const struct row *row, char *buf)
{
	return format(buf, "0x%llx", row->cached);
}

static const char *bits_cell(const struct row *row, char *buf)
{
	return append_bits(buf, 0, row->cached, "") ? buf : "-";
}

static const char *ibrs_cell(const struct row *row, char *buf)
{
	if (row->evidence == NO_EVIDENCE)
		return "?";
	return row->ibrs ? "on" : "off";
}

static const char *evidence_cell(const struct row *row, char *buf)
{
	return evidence_names[row->evidence];
}

static const char *siblings_cell(const struct row *row, char *buf)
{
	if (!row->booted)
		return "?";
	return row->siblings[0] ? row->siblings : "-";
}

static const char *now_cell(const struct row *row, char *buf)
{
	const struct idle_record *idle = &row->idle;

	if (!row->online)
		return "offline";
	if (idle->state == RUNNING)
		return "running";
	if (idle->state == IN_DEFAULT_IDLE)
		return "default";
	if (idle->driver != row->driver->id || idle->state >= row->driver->count)
		return "?";
	return row->driver->states[idle->state].name;
}

static const char *hardware_cell(const struct row *row, char *buf)
{
	return row->reading.taken ? format(buf, "0x%llx", row->reading.hardware) : "?";
}

static const char *age_cell(const struct row *row, char *buf)
{
	if (!row->reading.taken)
		return "?";
	return format(buf, "%lu.%02lus", row->age / HZ, row->age % HZ * 100 / HZ);
}

static const char *drift_cell(const struct row *row, char *buf)
{
	return format_drift(row, &row->reading.drift, buf);
}

static const char *mismatches_cell(const struct row *row, char *buf)
{
	return row->reading.taken ? format(buf, "%llu", row->reading.mismatches) : "?";
}

static const char *last_drift_cell(const struct row *row, char *buf)
{
	return format_drift(row, &row->reading.last_drift, buf);
}

static const char *entries_cell(const struct row *row, char *buf)
{
	return format(buf, "%llu", row->idle.entries);
}

static const char *entries_ibrs_cell(const struct row *row, char *buf)
{
	return row->entries_ibrs_known ? format(buf, "%llu", row->idle.entries_ibrs) : "?";
}

const char *state_cell(const struct row *row, unsigned int index, char *buf)
{
	if (row->idle.driver != row->driver->id)
		return "0";
	return format(buf, "%llu", row->idle.state_entries[index]);
}

const struct column columns[COLUMN_COUNT] = {
	{ "cached", cached_cell, true, "the kernel's copy of SPEC_CTRL, not always the truth" },
	{ "bits", bits_cell },
	{ "ibrs", ibrs_cell, false, "whether IBRS is really on; legacy IBRS flips while running" },
	{ "evidence", evidence_cell, false,
	  "hardware (the register), observed (the copy) or inferred (the idle state)" },
	{ "siblings", siblings_cell, true, "the other threads of this core" },
	{ "now", now_cell, true, "running, offline, an idle state, or default (no cpuidle)" },
	{ "hardware", hardware_cell, true, "the register, read that age ago, outside any sleep" },
	{ "age", age_cell, true },
	{ "drift", drift_cell, true,
	  "bits that it then had set (+) or clear (-) against the copy" },
	{ "mismatches", mismatches_cell, false, "readings with drift; last_drift is the latest" },
	{ "last_drift", last_drift_cell },
	{ "idle_entries", entries_cell, true, "since loading: all, with IBRS held, and by state" },
	{ "idle_entries_ibrs", entries_ibrs_cell, true },
};
