// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/frame.h"

#include <ctype.h>
#include <time.h>

#include "lib/text.h"
#include "view/explain.h"
#include "view/screen/bar.h"
#include "view/screen/keys.h"
#include "view/screen/marks.h"
#include "view/workload.h"

#define BADGE_WIDTH 10

/* With fewer lines, each thing in the header gets only one, and there is no legend. */
#define ROOMY_LINES 20

static void describe_playback(const struct scene *scene, char *text, size_t size, bool brief)
{
	const struct playback *playback = scene->playback;
	time_t when = scene->report ? (time_t)(scene->report->account.wall_ns / NSEC_PER_SEC) : 0;
	char clock[32] = "";
	struct tm local;

	if (playback->replay && !playback->length)
		snprintf(text, size, "%ld/? at %gx", playback->number, playback->speed);
	else if (playback->replay)
		snprintf(text, size, "%ld/%ld at %gx", playback->number, playback->length,
			 playback->speed);
	else
		snprintf(text, size, "every %g s", (double)playback->interval_ns / NSEC_PER_SEC);
	if (scene->report && localtime_r(&when, &local))
		strftime(clock, sizeof(clock), playback->replay && !brief ? "%F %T" : "%T", &local);
	text_append(text, size, "  ", "%s", clock);
}

static const char *playback_badge(const struct playback *playback)
{
	if (playback_at_end(playback))
		return " END ";
	return playback->paused ? " PAUSED " : playback->replay ? " REPLAY " : "";
}

static void draw_tabs(const struct scene *scene, struct pen *pen, bool named)
{
	if (named)
		pen_print(pen, STYLE_STRONG, " specctrl-top ");
	for (enum view_id tab = 0; tab < NR_TABS; tab++)
		pen_print(pen, tab == scene->tab ? STYLE_SELECTED : STYLE_FAINT, " %s ",
			  views[tab].name);
}

/* As room runs short the date goes, then our name, and then the end of the tabs. */
static void draw_title(const struct scene *scene, struct pen *pen)
{
	const char *badge = playback_badge(scene->playback);
	struct pen tabs = { .right = INT_MAX }, left; /* the first only measures */
	char status[96];
	int room;

	draw_tabs(scene, &tabs, true);
	for (int brief = 0; brief < 2; brief++) {
		describe_playback(scene, status, sizeof(status), brief);
		room = MAX(pen_room(pen) - (int)(strlen(badge) + strlen(status)) - 2, 0);
		if (room >= tabs.x)
			break;
	}
	left = pen_within(pen, room);
	draw_tabs(scene, &left, room >= tabs.x);
	pen->x += room;
	pen_print(pen, scene->playback->paused ? STYLE_AT_RISK : STYLE_UNKNOWN, "%s", badge);
	pen_print(pen, STYLE_FAINT, " %s", status);
	pen_newline(pen);
}

static void draw_label(struct pen *pen, const char *label)
{
	pen_print(pen, STYLE_FAINT, "%*s  ", BADGE_WIDTH - 1, label);
}

static void draw_labelled(struct pen *pen, const char *label, const char *text, int most_lines)
{
	draw_label(pen, label);
	pen_wrap(pen, STYLE_PLAIN, text, most_lines);
}

static void draw_fix(const struct report *report, struct pen *pen, int most_lines)
{
	bool is_command;
	const char *fix = explain_first_fix(report, &is_command);

	if (!fix)
		return;
	draw_label(pen, "Fix");
	(is_command ? pen_wrap_command : pen_wrap)(pen, STYLE_PLAIN, fix, most_lines);
}

static void draw_verdict(const struct report *report, struct pen *pen, int most_lines)
{
	const char *name = verdict_name(report->verdict);
	char text[BADGE_WIDTH + 1];

	snprintf(text, sizeof(text), "%*s", (int)(BADGE_WIDTH + strlen(name)) / 2, name);
	for (char *c = text; *c; c++)
		*c = (char)toupper(*c);
	pen_cell(pen, verdict_badge(report->verdict), -BADGE_WIDTH, text);
	pen->x++;
	pen_wrap(pen, STYLE_STRONG, summary_text(report), most_lines);
}

/* A page has the verdict only, as it needs the lines. */
static void draw_header(const struct scene *scene, struct pen *pen, int most_lines)
{
	const struct report *report = scene->report;

	draw_verdict(report, pen, most_lines);
	if (views[scene_view(scene)].is_page)
		return;
	draw_fix(report, pen, most_lines);
	if (report->workload)
		draw_labelled(pen, "Workload",
			      say("%s: %s", neighbours_name(report->workload->noisy),
				  workload_text(report)),
			      most_lines);
	draw_labelled(pen, "Machine", explain_machine(report), most_lines);
	for_each_entry(source, report->account.sources)
		if (*source->hint)
			draw_labelled(pen, "Missing", source->hint, most_lines);
	if (workload_untraced_text(report))
		draw_labelled(pen, "Missing", workload_untraced_text(report), most_lines);
}

static void draw_hints(const struct scene *scene, struct pen *pen)
{
	pen->x++;
	if (scene->typing) {
		pen_print(pen, STYLE_ACCENT, "Filter: ");
		pen_print(pen, STYLE_STRONG, "%s", scene->cores.filter);
		pen_print(pen, STYLE_SELECTED, " ");
		pen_print(pen, STYLE_FAINT, "  CPUs, a thread or a mark; Enter keeps, Esc drops");
		return;
	}
	for (const struct binding *key = bindings; key < bindings + nr_bindings; key++) {
		if (!(key->hint_views & BIT(scene_view(scene))) || !keys_apply(key, scene) ||
		    (int)(strlen(key->hint_key) + strlen(key->hint)) >= pen_room(pen))
			continue;
		pen_print(pen, STYLE_ACCENT, "%s", key->hint_key);
		pen_print(pen, STYLE_PLAIN, " %s  ", key->hint);
	}
}

/* The parts of a bar are in the help and soon learnt; a mark may be new to the reader. */
static void draw_legend(const struct scene *scene, struct pen *pen)
{
	pen->x++;
	marks_explain(pen, scene->cores.tally.marks);
	bar_explain_briefly(pen, scene->report);
}

void frame_draw(const struct scene *scene, struct pen *pen)
{
	bool roomy = pen->bottom >= ROOMY_LINES;
	struct pen foot = *pen;

	foot.y = --pen->bottom;
	draw_hints(scene, &foot);
	if (views[scene_view(scene)].is_page) {
		pen->bottom--; /* for frame_draw_more() */
	} else if (scene->report && roomy) {
		foot.x = foot.left;
		foot.y = --pen->bottom;
		draw_legend(scene, &foot);
	}
	draw_title(scene, pen);
	if (scene->report && !scene->help_open)
		draw_header(scene, pen, roomy ? 2 : 1);
	pen->top = pen->y;
}

static void draw_sort(const struct cores *cores, struct pen *pen)
{
	pen->x++;
	pen_print(pen, STYLE_FAINT, " by %s ", sorts[cores->sort].name);
	pen_repeat(pen, STYLE_FAINT, cores_falling(cores) ? GLYPH_FALLING : GLYPH_RISING, 1);
	pen_print(pen, STYLE_FAINT, " ");
}

void frame_draw_tally(const struct scene *scene, struct pen *pen, int first, int end)
{
	const struct cores *cores = &scene->cores;
	const struct tally *tally = &cores->tally;
	char text[128] = "";

	text_add(text, "", "%d", tally->exposed);
	if (tally->maybe_exposed)
		text_add(text, "-", "%d", tally->exposed + tally->maybe_exposed);
	text_add(text, " ", "of %d core%s exposed", tally->total, tally->total == 1 ? "" : "s");
	pen_rule(pen, text);
	pen_print(pen, STYLE_FAINT, "in %.*f s ",
		  account_seconds(&scene->report->account) < 0.1 ? 2 : 1,
		  account_seconds(&scene->report->account));
	if (*cores->filter) {
		pen->x++;
		pen_print(pen, STYLE_ACCENT, " %d match /%s ", cores->count, cores->filter);
	}
	if (scene->tab != VIEW_MAP)
		draw_sort(cores, pen);
	if (end - first < cores->count) {
		pen->x++;
		pen_print(pen, STYLE_FAINT, " %d-%d of %d ", first + 1, end, cores->count);
	}
	pen_newline(pen);
}

void frame_draw_more(const struct pen *page, const char *words)
{
	struct pen pen = *page;

	pen.x = pen.left;
	pen.y = pen.bottom++;
	pen_rule(&pen, NULL);
	if (words)
		pen_print(&pen, STYLE_FAINT, " %s ", words);
}
