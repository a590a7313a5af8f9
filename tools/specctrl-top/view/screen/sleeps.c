// SPDX-License-Identifier: GPL-2.0-only
/* The sleeps of one core's CPUs: a histogram of their lengths, and what ended them. */
#include "view/words/sleeps_text.h"

#include "view/table/cell.h"
#include "view/screen/frame.h"

#define BIN_WIDTH    13
#define COUNT_WIDTH  8
#define SHARE_WIDTH  7
#define LARGEST_BAR  60
#define WIDEST_PROSE 120

static void draw_count(struct pen *pen, int width, uint64_t count)
{
	char cell[CELL_SIZE];

	cell_of_count((double)count, width - 1, cell);
	pen_cell(pen, count ? STYLE_PLAIN : STYLE_FAINT, width, cell);
}

static void draw_bin(const struct cpu_sleeps *sleeps, const struct sleep_bin *bin, uint64_t most,
		     struct pen *pen)
{
	bool too_short = bin->from_us < sleeps->target_us;
	int room;

	pen_cell(pen, STYLE_PLAIN, BIN_WIDTH, say_bin(bin));
	draw_count(pen, COUNT_WIDTH, bin->sum.count);
	pen_cell(pen, bin->sum.count ? STYLE_PLAIN : STYLE_FAINT, SHARE_WIDTH,
		 say("%.1f", sleeps_percent(bin->sum.ns, sleeps->all.ns)));
	pen->x++;
	room = MAX(MIN(pen_room(pen) - 1, LARGEST_BAR), 0);
	pen_repeat(pen, too_short ? STYLE_RISK : STYLE_BUSY, too_short ? GLYPH_HELD : GLYPH_BUSY,
		   (int)howmany(bin->sum.count * room, most));
	pen_newline(pen);
}

static void draw_histogram(const struct report *report, const struct cpu_sleeps *sleeps,
			   struct pen *pen)
{
	struct bin_range range = sleeps_bin_range(sleeps);

	pen_print(pen, STYLE_STRONG, "%*s%*s%*s", BIN_WIDTH, "Length", COUNT_WIDTH, "Sleeps",
		  SHARE_WIDTH, "Time%");
	pen_newline(pen);
	for (int i = range.first; i < range.end; i++) {
		if (bin_starts_at_target(sleeps, i)) {
			pen->x += 2;
			pen_repeat(pen, STYLE_ACCENT, GLYPH_RULE,
				   BIN_WIDTH + COUNT_WIDTH + SHARE_WIDTH - 2);
			pen_print(pen, STYLE_ACCENT, " %s", say_target(report, sleeps));
			pen_newline(pen);
		}
		draw_bin(sleeps, &sleeps->bins[i], range.most, pen);
	}
}

static void draw_wakers(const struct cpu_sleeps *sleeps, struct pen *pen)
{
	pen_print(pen, STYLE_STRONG, "%*s%*s  Woken by", BIN_WIDTH, "Too short", COUNT_WIDTH,
		  "Sleeps");
	pen_newline(pen);
	for (int i = 0; i < sleeps->nr_wakers; i++) {
		if (sleeps->target < 0)
			pen_cell(pen, STYLE_FAINT, BIN_WIDTH, "-");
		else
			draw_count(pen, BIN_WIDTH, sleeps->wakers[i].too_short);
		draw_count(pen, COUNT_WIDTH, sleeps->wakers[i].count);
		pen->x += 2;
		pen_wrap(pen, STYLE_PLAIN, say_waker(&sleeps->wakers[i].waker), INT_MAX);
	}
}

static void draw_prose(struct pen *page, const char *text)
{
	struct pen pen = pen_within(page, WIDEST_PROSE);

	if (!text)
		return;
	pen.x++;
	pen_wrap(&pen, STYLE_PLAIN, text, INT_MAX);
	page->y = pen.y;
}

static void draw_cpu(const struct report *report, int cpu, struct pen *pen)
{
	const struct cpu_sleeps *sleeps = sleeps_of_cpu(report->sleeps, cpu);

	pen_rule(pen, say("The sleeps of CPU %d", cpu));
	pen_newline(pen);
	draw_prose(pen,
		   sleeps ? sleeps_text(report, sleeps) : "It was offline for some of the time.");
	if (!sleeps || !sleeps->all.count)
		return;
	draw_histogram(report, sleeps, pen);
	draw_wakers(sleeps, pen);
}

/* The core's worst victim comes last, as it is its siblings' sleeps that expose it. */
void sleeps_draw(struct scene *scene, struct pen *pen)
{
	const struct core *core = &scene->cores.list[scene->cores.selected];
	const struct report *report = scene->report;

	if (!report->sleeps) {
		frame_draw_untraced(scene, pen, TRACE_SLEEPS);
		return;
	}
	draw_prose(pen, sleeps_untraced_text(report));
	draw_prose(pen, sleeps_lost_text(report));
	if (report->sleeps->untraced)
		return;
	for (int i = 0; i < core->nr_cpus; i++) {
		if (core->cpus[i] == core->worst)
			continue;
		draw_cpu(report, core->cpus[i], pen);
		pen_newline(pen);
	}
	draw_cpu(report, core->worst, pen);
}
