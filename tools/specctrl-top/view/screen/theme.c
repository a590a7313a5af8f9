// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/theme.h"

#include <langinfo.h>
#include <stdlib.h>

#include "lib/text.h"

#define AS_IS (-1)

struct look {
	attr_t attributes;
	short ink, paper;
};

enum palette {
	PALETTE_NONE,
	PALETTE_8,
	PALETTE_256,
	NR_PALETTES
};

/*
 * The 256 are middle tones, which stand out from black and from white, and harm is told from
 * work by red against blue, not green. Of the 8, yellow is lost on white and blue on black.
 */
static const struct look looks[NR_STYLES][NR_PALETTES] = {
	[STYLE_PLAIN] = { { 0 }, { 0, AS_IS, AS_IS }, { 0, AS_IS, AS_IS } },
	[STYLE_STRONG] = { { A_BOLD }, { A_BOLD, AS_IS, AS_IS }, { A_BOLD, AS_IS, AS_IS } },
	[STYLE_FAINT] = { { 0 }, { 0, AS_IS, AS_IS }, { 0, 244, AS_IS } },
	[STYLE_ACCENT] = { { A_BOLD }, { A_BOLD, AS_IS, AS_IS }, { A_BOLD, 32, AS_IS } },
	[STYLE_SELECTED] = { { A_REVERSE }, { 0, COLOR_BLACK, COLOR_CYAN }, { A_BOLD, 231, 25 } },
	[STYLE_HARM] = { { A_BOLD }, { A_BOLD, COLOR_RED, AS_IS }, { A_BOLD, 167, AS_IS } },
	[STYLE_RISK] = { { 0 }, { 0, COLOR_MAGENTA, AS_IS }, { 0, 172, AS_IS } },
	[STYLE_BUSY] = { { 0 }, { 0, COLOR_CYAN, AS_IS }, { 0, 32, AS_IS } },
	[STYLE_SHARED] = { { A_BOLD }, { A_BOLD, COLOR_MAGENTA, AS_IS }, { 0, 134, AS_IS } },
	[STYLE_CLEAR] = { { A_REVERSE }, { 0, COLOR_BLACK, COLOR_GREEN }, { A_BOLD, 231, 29 } },
	[STYLE_UNKNOWN] = { { A_REVERSE }, { A_REVERSE, AS_IS, AS_IS }, { A_BOLD, 231, 241 } },
	[STYLE_AT_RISK] = { { A_REVERSE }, { 0, COLOR_BLACK, COLOR_YELLOW }, { A_BOLD, 16, 214 } },
	[STYLE_AFFECTED] = { { A_REVERSE | A_BOLD },
			     { A_BOLD, COLOR_WHITE, COLOR_RED },
			     { A_BOLD, 231, 160 } },
};

static const wchar_t glyphs[NR_GLYPHS][2] = {
	[GLYPH_EXPOSED] = { '#', L'▇' },
	[GLYPH_BUSY] = { '+', L'■' },
	[GLYPH_SHARED] = { '%', L'▚' },
	[GLYPH_IRQ] = { '!', '!' },
	[GLYPH_POLL] = { '*', '*' },
	[GLYPH_WAITING] = { '-', L'░' },
	[GLYPH_HELD] = { '=', L'▒' },
	[GLYPH_IDLE] = { '.', L'·' },
	[GLYPH_UNKNOWN] = { '?', '?' },
	[GLYPH_BLANK] = { ' ', ' ' },
	[GLYPH_RULE] = { '-', L'─' },
	[GLYPH_DIVIDER] = { '|', L'│' },
	[GLYPH_CURSOR] = { '>', L'▶' },
	[GLYPH_CUT] = { '~', L'…' },
	[GLYPH_RISING] = { '^', L'▲' },
	[GLYPH_FALLING] = { 'v', L'▼' },
	[GLYPH_STEP] = { '_', L'▁' },
	{ '_', L'▂' },
	{ '_', L'▃' },
	{ 'o', L'▄' },
	{ 'o', L'▅' },
	{ 'o', L'▆' },
	{ '#', L'▇' },
	{ '#', L'█' },
};

static enum palette palette;
static bool unicode;

static enum palette choose_palette(void)
{
	const char *no_color = getenv("NO_COLOR");

	if ((no_color && *no_color) || !has_colors() || start_color() != OK ||
	    use_default_colors() != OK || COLORS < 8 || COLOR_PAIRS <= NR_STYLES)
		return PALETTE_NONE;
	/* With more than 256, a number is a mix of red, green and blue. */
	return COLORS == 256 ? PALETTE_256 : PALETTE_8;
}

/* Whatever the locale says, a serial line may not carry them, and the console's font lacks them. */
static bool has_unicode(void)
{
	return text_is(nl_langinfo(CODESET), "UTF-8") && !text_after(termname(), "vt1") &&
	       !text_after(termname(), "vt2") && !text_after(termname(), "linux");
}

void theme_start(void)
{
	palette = choose_palette();
	unicode = has_unicode();
	for (enum style style = STYLE_STRONG; palette && style < NR_STYLES; style++)
		init_pair(style, looks[style][palette].ink, looks[style][palette].paper);
}

void theme_use(enum style style)
{
	attr_set(looks[style][palette].attributes, palette ? style : 0, NULL);
}

bool theme_has_unicode(void)
{
	return unicode;
}

wchar_t theme_glyph(enum glyph glyph)
{
	return glyphs[glyph][unicode];
}
