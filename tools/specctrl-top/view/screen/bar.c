// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/bar.h"

/* A CPU that did less than this is at rest. */
#define WORTH_SHOWING 0.05

static const struct {
	enum glyph glyph;
	enum style style;
	const char *name; /* NULL where the glyph speaks for itself */
	const char *help;
} parts[NR_PARTS] = {
	[PART_EXPOSED] = { GLYPH_EXPOSED, STYLE_HARM, "exposed",
			   "exposed: busy while an idle sibling held legacy IBRS" },
	[PART_MAYBE_EXPOSED] = { GLYPH_UNKNOWN, STYLE_HARM, NULL,
				 "busy, and perhaps exposed: only bounds are known" },
	[PART_SHARED] = { GLYPH_SHARED, STYLE_SHARED, "shared",
			  "shared: busy while a sibling ran or polled" },
	[PART_BUSY] = { GLYPH_BUSY, STYLE_BUSY, "busy",
			"busy, and not known to be exposed or shared" },
	[PART_HELD] = { GLYPH_HELD, STYLE_RISK, "idle, IBRS on", "idle with legacy IBRS on" },
	[PART_UNKNOWN] = { GLYPH_UNKNOWN, STYLE_FAINT, NULL,
			   "idle with IBRS on or off, or not measured" },
	[PART_IDLE] = { GLYPH_IDLE, STYLE_FAINT, "idle", "idle, with no legacy IBRS" },
};

/* Where each part ends, as a share of the interval. */
static void divide(const struct report *report, int cpu, double ends[NR_PARTS])
{
	const struct account *account = &report->account;
	const struct cpu_time *time = &account->cpus[cpu];
	double busy = account_shares(account, time->busy).min;
	double known = account_idle_share(account, cpu, time->held);
	struct span held = isnan(known) ? account_shares(account, time->held) : span_exactly(known);
	struct span exposed = account_shares(account, time->exposed);
	double shared = account_shares(account, time->shared).min;

	if (!ibrs_is_in_play(report))
		held = (struct span){ 0, account_shares(account, time->busy).max - busy };
	ends[PART_EXPOSED] = fmin(exposed.min, busy);
	ends[PART_MAYBE_EXPOSED] = fmin(exposed.max, busy);
	ends[PART_SHARED] = fmin(exposed.max + shared, busy);
	ends[PART_BUSY] = busy;
	ends[PART_HELD] = fmin(busy + held.min, 1);
	ends[PART_UNKNOWN] = fmin(busy + held.max, 1);
	ends[PART_IDLE] = 1;
}

enum style bar_style(const struct report *report, enum part part)
{
	return part == PART_HELD && report ? ibrs_style(report, YES) : parts[part].style;
}

void bar_draw_part(struct pen *pen, const struct report *report, enum part part, int width)
{
	pen_repeat(pen, bar_style(report, part), parts[part].glyph, width);
}

void bar_draw(struct pen *pen, const struct report *report, int cpu, int width)
{
	enum part top_thread = bar_main_part(report, cpu);
	double ends[NR_PARTS];
	int drawn = 0;

	divide(report, cpu, ends);
	for (enum part part = 0; part < NR_PARTS; part++) {
		/* However narrow the bar, rounding must not hide what matters most. */
		int end = MAX((int)lround(ends[part] * width),
			      drawn + (part == top_thread && !drawn));

		bar_draw_part(pen, report, part, end - drawn);
		drawn = end;
	}
}

enum part bar_main_part(const struct report *report, int cpu)
{
	const struct cpu_time *result = &report->account.cpus[cpu];
	enum answer exposed = over_threshold(report, result->exposed);
	enum part top_thread = PART_HELD;
	double ends[NR_PARTS];

	divide(report, cpu, ends);
	if (result->measured_ns && exposed != NO)
		return exposed == YES ? PART_EXPOSED : PART_MAYBE_EXPOSED;
	if (cpu_is_shared(report, cpu) == YES)
		return PART_SHARED;
	if (ends[PART_BUSY] >= WORTH_SHOWING)
		return PART_BUSY;
	for (enum part part = PART_UNKNOWN; part < NR_PARTS; part++)
		if (ends[part] - ends[part - 1] > ends[top_thread] - ends[top_thread - 1])
			top_thread = part;
	return top_thread;
}

enum part bar_idle_part(enum answer ibrs_on)
{
	return ibrs_on == UNKNOWN ? PART_UNKNOWN : ibrs_on == YES ? PART_HELD : PART_IDLE;
}

void bar_explain_briefly(struct pen *pen, const struct report *report)
{
	for (enum part part = 0; part < NR_PARTS; part++) {
		bool is_of_ibrs = part == PART_EXPOSED || part == PART_HELD;

		if (!parts[part].name || (is_of_ibrs && !ibrs_is_in_play(report)))
			continue;
		bar_draw_part(pen, report, part, 1);
		pen_print(pen, STYLE_FAINT, " %s  ", parts[part].name);
	}
}

void bar_explain(struct pen *pen, const struct report *report)
{
	for (enum part part = 0; part < NR_PARTS; part++) {
		pen->x += 2;
		bar_draw_part(pen, report, part, 3);
		pen->x += 2;
		pen_wrap(pen, STYLE_PLAIN, parts[part].help, INT_MAX);
	}
}
