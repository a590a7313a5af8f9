// SPDX-License-Identifier: GPL-2.0-only
#include "probe/spectre_v2.h"

#include <ctype.h>

#include "lib/text.h"

/*
 * What a clause of the string may start with. The first row that any clause matches wins, as
 * some kernels name retpolines first and IBRS after them.
 */
static const struct {
	const char *start;
	enum mode mode;
} spellings[] = {
	{ "Enhanced / Automatic IBRS", MODE_EIBRS },
	{ "Enhanced IBRS", MODE_EIBRS },
	{ "eIBRS", MODE_EIBRS },
	{ "Automatic IBRS", MODE_AUTOIBRS },
	{ "IBRS (kernel and user space)", MODE_IBRS_ALWAYS },
	{ "IBRS Always-On", MODE_IBRS_ALWAYS },
	{ "IBRS (user space)", MODE_IBRS_USER },
	{ "Full retpoline and IBRS (user space)", MODE_IBRS_USER },
	{ "IBRS", MODE_IBRS },
	{ "Basic IBRS", MODE_IBRS },
	{ "Indirect Branch Restricted Speculation", MODE_IBRS },
	{ "Retpolines", MODE_NONE },
	{ "Retpoline", MODE_NONE },
	{ "Full retpoline", MODE_NONE },
	{ "Full generic retpoline", MODE_NONE },
	{ "Full AMD retpoline", MODE_NONE },
	{ "Minimal generic ASM retpoline", MODE_NONE },
	{ "Minimal AMD ASM retpoline", MODE_NONE },
	{ "LFENCE", MODE_NONE },
	{ "None", MODE_NONE },
	{ "Vulnerable", MODE_NONE },
	{ "Not affected", MODE_NONE },
};

/* "IBRS_FW" does not start with the word "IBRS", and "IBRS: disabled" is no use of it. */
static bool has_clause(const char *text, const char *words)
{
	size_t length = strlen(words);

	while (*text) {
		text += strspn(text, ":;, ");
		if (!strncasecmp(text, words, length) && !isalnum((unsigned char)text[length]) &&
		    text[length] != '_' && strncasecmp(text + length, ": disabled", 10) != 0)
			return true;
		text += strcspn(text, ":;,");
	}
	return false;
}

/* Beside retpolines, a use of IBRS that we have no spelling for must not pass for none. */
static bool mentions_ibrs(const char *text)
{
	for (; (text = strstr(text, "IBRS")); text++)
		if (!text_after(text, "IBRS_FW") && !text_after(text, "IBRS: disabled"))
			return true;
	return false;
}

enum mode mode_parse(const char *spectre_v2, bool amd)
{
	char text[256];

	/* What follows these is about other attacks, in the same words: "BHI: Vulnerable". */
	static const char *const asides[] = { "PBRSB", "BHI" };

	text_set(text, spectre_v2);
	for_each_entry(aside, asides) {
		char *start = strstr(text, *aside);

		if (start)
			*start = '\0';
	}
	for_each_entry(spelling, spellings) {
		if (!has_clause(text, spelling->start))
			continue;
		if (spelling->mode == MODE_NONE && mentions_ibrs(text))
			break;
		return spelling->mode == MODE_EIBRS && amd ? MODE_AUTOIBRS : spelling->mode;
	}
	return MODE_UNKNOWN;
}

enum mode mode_apply_switch(enum mode mode, long ibrs_enabled)
{
	static const enum mode by_value[] = { MODE_NONE, MODE_IBRS, MODE_IBRS_ALWAYS,
					      MODE_IBRS_USER, MODE_EIBRS };

	/* Kernels that learnt of eIBRS late show it as 1 or 2. */
	if (mode == MODE_EIBRS || mode == MODE_AUTOIBRS)
		return mode;
	return ibrs_enabled < ARRAY_SIZE(by_value) ? by_value[ibrs_enabled] : MODE_UNKNOWN;
}
