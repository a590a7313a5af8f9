// SPDX-License-Identifier: GPL-2.0-only
/* One core in full: a panel for each thread, what bars its deeper states, and its findings. */
#include "lib/text.h"
#include "view/table/cell.h"
#include "view/screen/bar.h"
#include "view/screen/barred.h"
#include "view/screen/fields.h"
#include "view/screen/frame.h"
#include "view/screen/marks.h"
#include "view/findings/finding_text.h"

#define LEAST_PANEL  38
#define ROOMY_PANEL  44
#define WIDEST_PANEL 100
#define LABEL_WIDTH  8
#define GRAPH_HEIGHT 3

/* The lines that are worth filling, with a preview and with the start of a finding. */
#define LEAST_PREVIEW 9
#define LEAST_FINDING 3

struct panel {
	const struct scene *scene;
	const struct report *report;
	int cpu;
	struct pen pen;
};

static void draw_title(struct panel *panel)
{
	const struct thread *thread = &panel->report->account.cpus[panel->cpu].thread;
	struct pen *pen = &panel->pen;

	pen_print(pen, STYLE_STRONG, "CPU %d  ", panel->cpu);
	marks_explain(pen, marks_of(panel->report, panel->cpu));
	if (column_find("thread")->get(panel->report, panel->cpu).type == VALUE_TEXT) {
		pen_print(pen, STYLE_PLAIN, "%s", thread->comm);
		pen_print(pen, STYLE_FAINT, " (pid %d)", thread->pid);
	}
	pen_newline(pen);
	bar_draw(pen, panel->report, panel->cpu, pen_room(pen));
	pen_newline(pen);
}

/* Each figure is known by its column's id, and they flow on from line to line. */
static void draw_figures(struct panel *panel)
{
	static const struct {
		const char *id, *label, *unit;
		bool new_line, if_known, if_guest, if_ibrs;
	} figures[] = {
		{ "exposed", "exposed", "%", .if_ibrs = true },
		{ "busy", "busy", "%" },
		{ "kernel", "kernel", "%" },
		{ "guest", "guest", "%", .if_guest = true },
		{ "guest_pid", "of pid", "", .if_guest = true },
		{ "guest_ibrs_exits", "IBRS at", "% of exits", .if_guest = true },
		{ "shared", "shared", "%", .new_line = true },
		{ "spec_ctrl", "kernel's value", "" },
		{ "bits", "bits", "", .if_known = true, .if_ibrs = true },
		{ "hardware", "register", "", .if_known = true },
		{ "drift", "drift", "" },
	};
	bool guest = panel->report->account.cpus[panel->cpu].guest.ns.min > 0;
	struct pen *pen = &panel->pen;

	for_each_entry(figure, figures) {
		const struct column *column = column_find(figure->id);
		enum value_type type = column->get(panel->report, panel->cpu).type;
		bool known = type != VALUE_UNKNOWN && type != VALUE_ABSENT;
		char cell[CELL_SIZE];

		if ((figure->if_known && !known) || (figure->if_guest && !guest) ||
		    (figure->if_ibrs && !ibrs_is_in_play(panel->report)))
			continue;
		cell_of(column, panel->report, panel->cpu, cell);
		text_add(cell, "", "%s", known ? figure->unit : "");
		if (figure->new_line ||
		    (int)(strlen(figure->label) + strlen(cell)) >= pen_room(pen))
			pen_newline(pen);
		pen_print(pen, STYLE_FAINT, "%s ", figure->label);
		pen_print(pen, fields_style(panel->report, panel->cpu, figure->id), "%s ", cell);
		pen->x += pen->right - pen->left >= ROOMY_PANEL;
	}
	pen_newline(pen);
}

static void draw_ibrs_status(struct panel *panel, struct ibrs_status status)
{
	if (ibrs_is_in_play(panel->report)) {
		pen_print(&panel->pen,
			  status.on == YES ? ibrs_style(panel->report, YES) : STYLE_PLAIN, " %-5s",
			  column_on_off(status.on) ?: "?");
		pen_print(&panel->pen, STYLE_FAINT, "%s",
			  status.on ? evidence_name(status.evidence) : "-");
	}
	pen_newline(&panel->pen);
}

static void draw_states(struct panel *panel)
{
	const struct cpu_time *result = &panel->report->account.cpus[panel->cpu];
	struct pen *pen = &panel->pen;

	pen_print(pen, STYLE_STRONG, "%-*s %7s %6s %s", LABEL_WIDTH, "State", "Entries", "Time%",
		  ibrs_is_in_play(panel->report) ? "IBRS Evidence" : "");
	pen_newline(pen);
	if (!report_is_online(panel->report, panel->cpu)) {
		pen_print(pen, STYLE_PLAIN, "%-*s %7s %6s", LABEL_WIDTH, "offline", "-", "-");
		draw_ibrs_status(panel, result->offline_ibrs);
	}
	for_each_state(state, column_states(panel->report, panel->cpu)) {
		enum style style = result->states[state].ns.max ? STYLE_PLAIN : STYLE_FAINT;
		char cell[CELL_SIZE];

		pen_cell(pen, style, -LABEL_WIDTH, panel->report->machine->states[state].name);
		cell_of_count(result->states[state].entries, 7, cell);
		pen_cell(pen, style, 8, cell);
		cell_of_state(panel->report, panel->cpu, state, cell);
		pen_cell(pen, style, 7, cell);
		draw_ibrs_status(panel, result->states[state].ibrs);
	}
}

static void draw_barred_states(struct panel *panel)
{
	const char *reasons[MAX_BARRED];
	int count = barred_states(panel->report, panel->cpu, reasons);

	for (int i = 0; i < count; i++) {
		pen_cell(&panel->pen, ibrs_style(panel->report, YES), -LABEL_WIDTH,
			 i ? "" : "Barred");
		pen_wrap(&panel->pen, STYLE_PLAIN, reasons[i], INT_MAX);
	}
}

static void draw_graph(struct panel *panel)
{
	bool shared = panel->scene->cores.by_sharing;

	pen_print(&panel->pen, STYLE_STRONG, "%s, by interval", shared ? "Shared" : "Exposed");
	pen_newline(&panel->pen);
	graph_draw(&panel->scene->graph, &panel->pen, panel->cpu, shared,
		   panel->scene->playback->number, GRAPH_HEIGHT);
}

static void (*const sections[])(struct panel *panel) = {
	draw_title, draw_figures, draw_states, draw_barred_states, draw_graph,
};

/* Siblings side by side. */
struct panels {
	const struct scene *scene;
	const int *cpus;
	int count, width;
};

/* A section starts on one line in all the panels, so that siblings can be compared. */
static void draw_section(const struct panels *panels, int section, struct pen *pen)
{
	int end = pen->y;

	for (int i = 0; i < panels->count; i++) {
		struct panel panel = { panels->scene, panels->scene->report, panels->cpus[i] };

		pen->x = pen->left + 1 + i * panels->width;
		panel.pen = pen_within(pen, panels->width - 2);
		sections[section](&panel);
		end = MAX(end, panel.pen.y);
	}
	pen->x = pen->left;
	pen->y = end;
}

static bool draw_panels(const struct panels *panels, struct pen *pen, int limit)
{
	for (int section = 0; section < ARRAY_SIZE(sections); section++) {
		struct pen trial = pen_dry(pen);

		draw_section(panels, section, &trial);
		if (trial.y > limit)
			return false;
		draw_section(panels, section, pen);
	}
	return true;
}

/* Stops, and returns false, before a section that would go beyond the line @limit. */
static bool draw_threads(const struct scene *scene, struct pen *pen, int limit)
{
	const struct core *core = &scene->cores.list[scene->cores.selected];
	int room = pen_room(pen);
	int across = howmany(core->nr_cpus, howmany(core->nr_cpus, MAX(room / LEAST_PANEL, 1)));
	char cpus[96] = "", title[128];

	for (int i = 0; i < core->nr_cpus; i++)
		text_add(cpus, ", ", "%d", core->cpus[i]);
	snprintf(title, sizeof(title), "The core of CPU%s %s", core->nr_cpus > 1 ? "s" : "", cpus);
	pen_rule(pen, title);
	for (int i = 0; i < core->nr_cpus; i += across) {
		struct panels panels = { scene, core->cpus + i, MIN(across, core->nr_cpus - i),
					 MIN(room / across, WIDEST_PANEL) };

		pen_newline(pen);
		if (!draw_panels(&panels, pen, limit))
			return false;
	}
	return true;
}

static bool concerns(const struct finding *finding, const void *subject)
{
	const struct core *core = subject;

	for (int i = 0; i < core->nr_cpus; i++)
		if (cpuset_has(&finding->cpus, core->cpus[i]) ||
		    cpuset_has(&finding->siblings, core->cpus[i]))
			return true;
	return false;
}

static void draw_findings(const struct scene *scene, struct pen *pen)
{
	pen_newline(pen);
	findings_draw_for(scene->report, concerns, &scene->cores.list[scene->cores.selected],
			  "No finding concerns this core", pen);
}

void core_draw(struct scene *scene, struct pen *pen)
{
	draw_threads(scene, pen, INT_MAX);
	draw_findings(scene, pen);
}

/* In the lines that a list leaves empty, as much as will fit. */
void core_draw_preview(struct scene *scene, struct pen *pen)
{
	struct pen trial;

	if (!scene->cores.count || pen->bottom - pen->y < LEAST_PREVIEW)
		return;
	pen_newline(pen);
	trial = pen_dry(pen);
	core_draw(scene, &trial);
	if (trial.y > pen->bottom) {
		pen->bottom--;
		frame_draw_more(pen, "Enter shows the rest");
	}
	if (draw_threads(scene, pen, pen->bottom) && pen->bottom - pen->y >= LEAST_FINDING)
		draw_findings(scene, pen);
}
