// SPDX-License-Identifier: GPL-2.0-only
/* The header: IBRS and sharing, each with its fix and the graver first, and then the machine. */
#include <ctype.h>

#include "view/report/headline_text.h"
#include "view/screen/scene.h"
#include "view/words/sleeps_text.h"
#include "view/report/workload_text.h"

#define BADGE_WIDTH 10

struct header {
	const struct scene *scene;
	const struct report *report;
	struct pen *pen;
	int most_lines; /* for each thing */
	bool brief;	/* a page needs the lines, and gets one sentence */
};

static void draw_label(struct pen *pen, const char *label)
{
	pen_print(pen, STYLE_FAINT, "%*s  ", BADGE_WIDTH - 1, label);
}

static void draw_labelled(const struct header *header, const char *label, const char *text)
{
	if (!text || !*text || header->brief)
		return;
	draw_label(header->pen, label);
	pen_wrap(header->pen, STYLE_PLAIN, text, header->most_lines);
}

static void draw_badged(const struct header *header, enum style badge, const char *name,
			const char *text, bool leads)
{
	char word[BADGE_WIDTH + 1];

	snprintf(word, sizeof(word), "%*s", (int)(BADGE_WIDTH + strlen(name)) / 2, name);
	for (char *c = word; *c; c++)
		*c = (char)toupper(*c);
	pen_cell(header->pen, badge, -BADGE_WIDTH, word);
	header->pen->x++;
	pen_wrap(header->pen, leads ? STYLE_STRONG : STYLE_PLAIN, text, header->most_lines);
}

static void draw_fix(const struct header *header, bool of_neighbours)
{
	const struct steady_fix *fix = &header->scene->fix;

	if (!fix->text || fix->is_of_neighbours != of_neighbours || header->brief)
		return;
	draw_label(header->pen, "Fix");
	(fix->is_command ? pen_wrap_command : pen_wrap)(header->pen, STYLE_PLAIN, fix->text,
							header->most_lines);
}

static const char *say_waker_of_holder(const struct header *header)
{
	const struct report *report = header->report;
	const struct finding *finding = report->nr_findings ? report->findings[0] : NULL;
	const struct cpu_sleeps *sleeps;

	if (!finding || !(finding->present.mask & BIT(CAUSE_SHORT_SLEEPS)))
		return NULL;
	sleeps = sleeps_of_cpu(report->sleeps, finding->sibling);
	if (sleeps)
		return say_joined(say("CPU %d sleeps too lightly to clear IBRS.", finding->sibling),
				  " ", sleeps_waker_text(sleeps));
	return say("CPU %d sleeps too lightly to clear IBRS%s.", finding->sibling,
		   header->scene->playback->replay ? "" : "; s shows what wakes it");
}

static void draw_ibrs(const struct header *header, bool leads)
{
	const struct report *report = header->report;

	draw_badged(header, verdict_badge(report->verdict), verdict_name(report->verdict),
		    summary_text(report), leads);
	draw_labelled(header, "Why", say_waker_of_holder(header));
	draw_fix(header, false);
}

/* Where neighbours are noisy and there is no fix, the last cause of the worst says why not. */
static const char *say_why_no_fix(const struct report *report)
{
	const struct finding *worst = NULL;
	const char *text = NULL;

	for (size_t i = 0; i < report->nr_findings; i++) {
		if (!finding_is_of_neighbours(report->findings[i]))
			continue;
		if (report->findings[i]->nr_fixes)
			return NULL;
		worst = worst ?: report->findings[i];
	}
	if (!worst)
		return NULL;
	for_each_cause(cause, worst)
		text = cause_text(report, worst, cause);
	return text;
}

static enum style sharing_badge(enum answer so)
{
	return so == YES ? STYLE_AT_RISK : so == NO ? STYLE_CLEAR : STYLE_UNKNOWN;
}

static void draw_sharing(const struct header *header, bool leads)
{
	const struct report *report = header->report;
	struct topic_text text = topic_text(report, TOPIC_NEIGHBOURS);
	enum answer so = report->headline.noisy;

	draw_badged(header, sharing_badge(so), text.word, text.text, leads);
	if (report->workload) {
		draw_fix(header, true);
		draw_labelled(header, "No fix", say_why_no_fix(report));
		return;
	}
	if (so == YES && !header->scene->playback->replay && header->scene->tab != VIEW_THREADS)
		draw_labelled(header, "Next", "t shows each thread's neighbours, and gives a fix");
}

/*
 * Beside BPF the module adds only drift. Under legacy IBRS each kernel entry mends that, and
 * the newer kinds do no harm when they are set.
 */
static bool module_is_missed(const struct report *report)
{
	return !report->account.sources[SOURCE_BPF].on ||
	       (report->machine->mode != MODE_IBRS && guest_ibrs_slows(&report->account));
}

/* The figures are those of make bench, rounded. */
static const char *say_cost(unsigned int tracers, bool stoppable)
{
	const char *text = say_joined(
		tracers & TRACE_THREADS ? "threads, at about 600 instructions a context switch" :
					  NULL,
		"; ",
		tracers & TRACE_SLEEPS ? "sleeps, which adds work to each timer and interrupt" :
					 NULL);

	return text && stoppable ? say("%s; x stops", text) : text;
}

static void draw_sources(const struct header *header)
{
	const struct report *report = header->report;
	unsigned int tracers = header->scene->playback->tracers;

	if (workload_untraced_text(report))
		tracers &= ~TRACE_THREADS;
	if (sleeps_untraced_text(report))
		tracers &= ~TRACE_SLEEPS;
	draw_labelled(header, "Machine", explain_machine(report));
	draw_labelled(header, "Tracing", say_cost(tracers, header->scene->playback->stoppable));
	for (enum source_id id = 0; id < NR_SOURCES; id++)
		if (id != SOURCE_MODULE || module_is_missed(report))
			draw_labelled(header, "Missing", report->account.sources[id].hint);
	draw_labelled(header, "Missing", workload_untraced_text(report));
}

void header_draw(const struct scene *scene, struct pen *pen, int most_lines)
{
	const struct report *report = scene->report;
	struct header header = { scene, report, pen, most_lines, views[scene_view(scene)].is_page };

	if (report->headline.topic == TOPIC_NEIGHBOURS) {
		draw_sharing(&header, true);
		if (!header.brief)
			draw_ibrs(&header, false);
	} else {
		draw_ibrs(&header, true);
		if (!header.brief && other_topic_matters(report))
			draw_sharing(&header, false);
	}
	draw_sources(&header);
}
