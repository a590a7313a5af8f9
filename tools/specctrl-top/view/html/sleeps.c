// SPDX-License-Identifier: GPL-2.0-only
/* Draws how long the siblings slept against what the target state needs, and lists their wakers. */
#include "view/words/sleeps_text.h"

#include <inttypes.h>

#include "view/html/chart.h"
#include "view/html/markup.h"
#include "view/html/sections.h"

#define MAX_DRAWN 8

static void put_histogram(const struct report *report, const struct cpu_sleeps *sleeps, FILE *out)
{
	struct bin_range range = sleeps_bin_range(sleeps);

	html_put(out, "<div class=\"bins\"><b>Length</b><b>Sleeps, from 0 to %s</b><b></b>\n",
		 say("%" PRIu64, range.most));
	for (int i = range.first; i < range.end; i++) {
		const struct sleep_bin *bin = &sleeps->bins[i];
		const char *count = say("%" PRIu64, bin->sum.count);

		if (bin_starts_at_target(sleeps, i))
			html_put(out,
				 "<p class=\"target\">%s; the sleeps above are too short</p>\n",
				 say_target(report, sleeps));
		html_put(out, "<span>%s</span>", say_bin(bin));
		chart_bar(out, say("%s: %s sleeps, %.1f%% of the time asleep", say_bin(bin), count,
				   sleeps_percent(bin->sum.ns, sleeps->all.ns)));
		chart_segment(out, bin->from_us < sleeps->target_us ? FILL_EXPOSED : FILL_ALONE, 0,
			      sleeps_percent(bin->sum.count, range.most) / 100, NULL);
		chart_end(out);
		html_put(out, "<span>%s</span>\n", count);
	}
	fputs("</div>\n", out);
}

static void put_wakers(const struct cpu_sleeps *sleeps, FILE *out)
{
	html_table(out, (const char *[]){ "Too short", "Sleeps", "Woken by" }, 3);
	for (int i = 0; i < sleeps->nr_wakers; i++) {
		const struct waker_count *waker = &sleeps->wakers[i];
		const char *cells[] = {
			sleeps->target < 0 ? "-" : say("%" PRIu64, waker->too_short),
			say("%" PRIu64, waker->count),
			say_waker(&waker->waker),
		};

		html_table_line(out, cells, ARRAY_SIZE(cells));
	}
	html_table_end(out);
}

void section_sleeps(const struct report *report, FILE *out)
{
	const struct sleep_report *all = report->sleeps;
	int count = all ? all->nr_siblings ?: all->nr_cpus : 0;

	if (!count)
		return;
	html_section(out, "sleeps", "How long the CPUs slept, and what woke them");
	for (int i = 0; i < MIN(count, MAX_DRAWN); i++) {
		html_paragraph(out, sleeps_text(report, &all->cpus[i]));
		if (!all->cpus[i].all.count)
			continue;
		put_histogram(report, &all->cpus[i], out);
		put_wakers(&all->cpus[i], out);
	}
	if (count > MAX_DRAWN)
		html_paragraph(out, say("%d more CPUs are left out; --json has them all.",
					count - MAX_DRAWN));
	html_section_end(out);
}
