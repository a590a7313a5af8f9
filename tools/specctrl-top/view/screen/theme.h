/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The screen's colours and symbols, as far as the terminal has them. Colour only ever repeats
 * what a symbol or a word says, and the background is left as the user chose it.
 */
#ifndef VIEW_SCREEN_THEME_H
#define VIEW_SCREEN_THEME_H

#include <curses.h>

#include "view/words/sharing_text.h"

enum style {
	STYLE_PLAIN,
	STYLE_STRONG,
	STYLE_FAINT,
	STYLE_ACCENT,
	STYLE_SELECTED,
	STYLE_HARM,
	STYLE_RISK,
	STYLE_BUSY,
	STYLE_SHARED,
	STYLE_CLEAR, /* the verdicts' badges, in the verdicts' order */
	STYLE_UNKNOWN,
	STYLE_AT_RISK,
	STYLE_AFFECTED,
	NR_STYLES
};

#define GRAPH_STEPS 8

enum glyph {
	GLYPH_EXPOSED,
	GLYPH_BUSY,
	GLYPH_SHARED,
	GLYPH_IRQ,
	GLYPH_POLL,
	GLYPH_WAITING,
	GLYPH_HELD,
	GLYPH_IDLE,
	GLYPH_UNKNOWN,
	GLYPH_BLANK,
	GLYPH_RULE,
	GLYPH_DIVIDER,
	GLYPH_CURSOR,
	GLYPH_CUT,
	GLYPH_RISING,
	GLYPH_FALLING,
	GLYPH_STEP, /* the first of GRAPH_STEPS, each taller than the last */
	NR_GLYPHS = GLYPH_STEP + GRAPH_STEPS
};

void theme_start(void);

/* Makes @style that of whatever is drawn next. */
void theme_use(enum style style);
wchar_t theme_glyph(enum glyph glyph);
bool theme_has_unicode(void);

static inline enum style verdict_badge(enum verdict verdict)
{
	return STYLE_CLEAR + verdict;
}

/* The bit is a risk only where it is the legacy kind. */
static inline enum style ibrs_style(const struct report *report, enum answer on)
{
	return on != NO && mode_idles_in_legacy_ibrs(report->machine->mode) ? STYLE_RISK :
									      STYLE_FAINT;
}

#endif
