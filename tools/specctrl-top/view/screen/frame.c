// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/frame.h"

#include <time.h>

#include "lib/text.h"
#include "view/screen/bar.h"
#include "view/screen/beside.h"
#include "view/screen/keys.h"
#include "view/screen/marks.h"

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

static void draw_hints(struct scene *scene, struct pen *pen)
{
	pen->x++;
	if (scene->typing) {
		pen_print(pen, STYLE_ACCENT, "Filter: ");
		pen_print(pen, STYLE_STRONG, "%s", scene_filter(scene));
		pen_print(pen, STYLE_SELECTED, " ");
		pen_print(pen, STYLE_FAINT, "  %s; Enter keeps, Esc drops",
			  scene->tab == VIEW_THREADS ? "a name, an id or a cgroup" :
						       "CPUs, a thread or a mark");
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
	if (scene->page == VIEW_STALLS) {
		pen_print(pen, STYLE_FAINT,
			  "The %d longest, and then each other thread's longest; + goes on",
			  MAX_STALLS_REPORTED);
		return;
	}
	if (scene->tab == VIEW_THREADS) {
		beside_explain_briefly(pen, scene->report);
		return;
	}
	marks_explain(pen, scene->cores.tally.marks);
	bar_explain_briefly(pen, scene->report);
}

void frame_draw(struct scene *scene, struct pen *pen)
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
		header_draw(scene, pen, roomy ? 2 : 1);
	pen->top = pen->y;
}

void frame_draw_tally(const struct scene *scene, struct pen *pen, const struct list_tally *tally)
{
	double seconds = tally->seconds ?: account_seconds(&scene->report->account);

	pen_rule(pen, tally->title);
	pen_print(pen, STYLE_FAINT, "in %.*f s ", seconds < 0.1 ? 2 : 1, seconds);
	if (*tally->filter) {
		pen->x++;
		pen_print(pen, STYLE_ACCENT, " %d match /%s ", tally->count, tally->filter);
	}
	if (tally->sort) {
		pen->x++;
		pen_print(pen, STYLE_FAINT, " by %s ", tally->sort);
		pen_repeat(pen, STYLE_FAINT, tally->falling ? GLYPH_FALLING : GLYPH_RISING, 1);
		pen_print(pen, STYLE_FAINT, " ");
	}
	if (tally->end - tally->first < tally->count) {
		pen->x++;
		pen_print(pen, STYLE_FAINT, " %d-%d of %d ", tally->first + 1, tally->end,
			  tally->count);
	}
	pen_newline(pen);
}

void frame_draw_core_tally(const struct scene *scene, struct pen *pen, int first, int end)
{
	const struct cores *cores = &scene->cores;
	const struct tally *tally = &cores->tally;
	const char *title =
		say("%d%s of %d core%s %s", tally->harmed,
		    tally->maybe_harmed ? say("-%d", tally->harmed + tally->maybe_harmed) : "",
		    tally->total, tally->total == 1 ? "" : "s", cores_harm(cores));

	frame_draw_tally(scene, pen,
			 &(struct list_tally){ title, cores->filter,
					       scene->tab == VIEW_MAP ? NULL :
									cores_sort(cores)->name,
					       cores_falling(cores), first, end, cores->count });
}

void frame_draw_untraced(const struct scene *scene, struct pen *pen, unsigned int tracer)
{
	const char *what = tracer == TRACE_THREADS ? "threads" : "sleeps";
	const char *text = say("Measuring %s...", what);

	if (scene->playback->replay)
		text = say("This recording has no %s. To have them, record with --%s.", what, what);
	else if (scene->playback->paused)
		text = say("This interval has no %s. Space goes on to one that has.", what);
	pen_rule(pen, NULL);
	pen_newline(pen);
	pen->x++;
	pen_wrap(pen, STYLE_PLAIN, text, INT_MAX);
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
