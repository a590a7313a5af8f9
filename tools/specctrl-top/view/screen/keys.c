// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/keys.h"

#include "lib/text.h"
#include "lib/utf8.h"
#include "view/screen/terminal.h"

#define FAR (1 << 20)

#define TABLES	   (BIT(VIEW_CORES) | BIT(VIEW_STATES))
#define LISTS	   (TABLES | BIT(VIEW_MAP))
#define TABS	   (LISTS | BIT(VIEW_FINDINGS))
#define REPORTS	   (TABS | BIT(VIEW_CORE))
#define EVERYWHERE (REPORTS | BIT(VIEW_HELP))

static struct position *position_of(struct scene *scene)
{
	return &scene->positions[scene_view(scene)];
}

/* Drawing a page brings it back from beyond its end. */
static void go(struct scene *scene, int by)
{
	struct position *position = position_of(scene);

	if (views[scene_view(scene)].is_page)
		position->first = MAX(MIN(position->first + by, FAR), 0);
	else
		cores_move(&scene->cores, by);
}

static void go_line(struct scene *scene, int direction)
{
	go(scene, direction * MAX(position_of(scene)->per_line, 1));
}

static void go_page(struct scene *scene, int direction)
{
	go(scene, direction * MAX(position_of(scene)->per_page, 1));
}

static void go_end(struct scene *scene, int direction)
{
	go(scene, direction * FAR);
}

static void go_core(struct scene *scene, int direction)
{
	if (BIT(scene_view(scene)) & (LISTS | BIT(VIEW_CORE)))
		cores_move(&scene->cores, direction);
}

static void open_core(struct scene *scene, int unused)
{
	if (BIT(scene_view(scene)) & LISTS && scene->cores.count) {
		/* Choosing it keeps it open when another core becomes the worst. */
		cores_move(&scene->cores, 0);
		scene->core_open = true;
		position_of(scene)->first = 0;
	} else if (!scene->help_open) {
		scene->core_open = false;
	}
}

static void back_out(struct scene *scene, int unused)
{
	if (scene->help_open)
		scene->help_open = false;
	else if (scene->core_open)
		scene->core_open = false;
	else if (*scene->cores.filter)
		*scene->cores.filter = '\0';
	else
		scene->cores.chosen_cpu = -1;
}

static void close_pages(struct scene *scene)
{
	scene->help_open = false;
	scene->core_open = false;
}

static void change_tab(struct scene *scene, int direction)
{
	close_pages(scene);
	scene->tab = (scene->tab + NR_TABS + direction) % NR_TABS;
}

/* Whoever sorts wants to see what now comes first. */
static void change_sort(struct scene *scene, int direction)
{
	struct cores *cores = &scene->cores;

	if (!(BIT(scene_view(scene)) & TABLES))
		return;
	cores->sort = (cores->sort + nr_sorts + direction) % nr_sorts;
	cores->inverted = !direction && !cores->inverted;
	cores->chosen_cpu = -1;
}

static void invert_sort(struct scene *scene, int unused)
{
	change_sort(scene, 0);
}

static void start_filter(struct scene *scene, int unused)
{
	close_pages(scene);
	if (!(BIT(scene->tab) & LISTS))
		scene->tab = VIEW_CORES;
	scene->typing = true;
}

static void toggle_help(struct scene *scene, int unused)
{
	scene->help_open = !scene->help_open;
	scene->positions[VIEW_HELP].first = 0;
}

static void repaint(struct scene *scene, int unused)
{
	clearok(curscr, true);
}

/* clang-format off */
const struct binding bindings[] = {
	{ .forth = { 'h', '?', KEY_F(1) }, .act = toggle_help,
	  .names = "h ? F1", .help = "open or close this help",
	  .hint_key = "h", .hint = "help", .hint_views = REPORTS },
	{ .forth = { 'q', KEY_F(10) }, .requests = { 0, SCREEN_QUIT },
	  .names = "q F10", .help = "quit",
	  .hint_key = "q", .hint = "quit", .hint_views = EVERYWHERE },
	{ .back = { KEY_BTAB }, .forth = { '\t' }, .act = change_tab,
	  .names = "Tab Shift-Tab", .help = "the next view, or the one before",
	  .hint_key = "Tab", .hint = "view", .hint_views = TABS },
	{ .forth = { '\n' }, .act = open_core,
	  .names = "Enter", .help = "open the selected core, or close it",
	  .hint_key = "Enter", .hint = "core", .hint_views = LISTS },
	{ .forth = { KEY_ESCAPE }, .act = back_out,
	  .names = "Esc", .help = "close; else drop the filter; else select the first core",
	  .hint_key = "Esc", .hint = "back", .hint_views = EVERYWHERE & ~TABS },
	{ .back = { KEY_UP, 'k' }, .forth = { KEY_DOWN, 'j' }, .act = go_line,
	  .names = "Up Down k j", .help = "move by a line",
	  .hint_key = "j k", .hint = "scroll", .hint_views = EVERYWHERE & ~LISTS },
	{ .back = { KEY_LEFT }, .forth = { KEY_RIGHT }, .act = go_core,
	  .names = "Left Right", .help = "the core before, or the next",
	  .hint_key = "Left Right", .hint = "core", .hint_views = BIT(VIEW_CORE) },
	{ .back = { KEY_PPAGE }, .forth = { KEY_NPAGE }, .act = go_page,
	  .names = "PgUp PgDn", .help = "move by a page" },
	{ .back = { KEY_HOME, 'g' }, .forth = { KEY_END, 'G' }, .act = go_end,
	  .names = "Home End g G", .help = "go to the top, or the bottom" },
	{ .forth = { ' ' }, .requests = { 0, SCREEN_PAUSE },
	  .names = "Space", .help = "pause, or go on",
	  .hint_key = "Space", .hint = "pause", .hint_views = REPORTS },
	{ .back = { ',' }, .forth = { '.' }, .requests = { SCREEN_STEP_BACK, SCREEN_STEP },
	  .use = USE_REPLAY, .names = ", .", .help = "pause, and step back or on by an interval",
	  .hint_key = ",.", .hint = "step", .hint_views = REPORTS },
	{ .back = { '[' }, .forth = { ']' }, .requests = { SCREEN_SEEK_BACK, SCREEN_SEEK },
	  .use = USE_REPLAY, .names = "[ ]", .help = "seek back or on by a tenth of the recording",
	  .hint_key = "[]", .hint = "seek", .hint_views = REPORTS },
	{ .back = { '{' }, .forth = { '}' }, .requests = { SCREEN_FIRST, SCREEN_LAST },
	  .use = USE_REPLAY, .names = "{ }", .help = "seek to its start, or its end" },
	{ .forth = { '/' }, .act = start_filter,
	  .names = "/", .help = "filter by a list of CPUs, a thread's name or a mark's",
	  .hint_key = "/", .hint = "filter", .hint_views = LISTS },
	{ .back = { '<' }, .forth = { '>' }, .act = change_sort,
	  .names = "< >", .help = "sort by another figure",
	  .hint_key = "<>", .hint = "sort", .hint_views = TABLES },
	{ .back = { '-' }, .forth = { '+', '=' }, .requests = { SCREEN_LESS, SCREEN_MORE },
	  .use = USE_LIVE, .names = "- +", .help = "a shorter or a longer interval",
	  .hint_key = "-+", .hint = "interval", .hint_views = REPORTS },
	{ .back = { '-' }, .forth = { '+', '=' }, .requests = { SCREEN_LESS, SCREEN_MORE },
	  .use = USE_REPLAY, .names = "- +", .help = "replay slower or faster",
	  .hint_key = "-+", .hint = "speed", .hint_views = REPORTS },
	{ .forth = { 'I' }, .act = invert_sort,
	  .names = "I", .help = "invert the sort",
	  .hint_key = "I", .hint = "invert", .hint_views = TABLES },
	{ .forth = { KEY_CONTROL('L') }, .act = repaint,
	  .names = "Ctrl-L", .help = "draw the screen afresh" },
};

/* clang-format on */

const int nr_bindings = ARRAY_SIZE(bindings);

bool keys_apply(const struct binding *binding, const struct scene *scene)
{
	return !binding->use || (binding->use == USE_REPLAY) == scene->playback->replay;
}

static void erase_character(char *text)
{
	size_t length = strlen(text);

	while (length && utf8_continues(text[--length]))
		;
	text[length] = '\0';
}

/* Returns false for a key that has nothing to do with typing, and so keeps its meaning. */
static bool edit_filter(struct scene *scene, int key)
{
	char *filter = scene->cores.filter;

	/* A character beyond ASCII comes a byte at a time. */
	if (key >= ' ' && key <= UCHAR_MAX)
		text_add(scene->cores.filter, "", "%c", key);
	else if (key == KEY_BACKSPACE)
		erase_character(filter);
	else if (key == KEY_ESCAPE || key == KEY_CONTROL('U'))
		*filter = '\0';
	else if (key != '\n')
		return false;
	scene->typing = key != '\n' && key != KEY_ESCAPE;
	return true;
}

static int direction_of(const struct binding *binding, int key)
{
	for_each_entry(back, binding->back)
		if (*back == key)
			return -1;
	for_each_entry(forth, binding->forth)
		if (*forth == key)
			return 1;
	return 0;
}

enum screen_request keys_press(struct scene *scene, int key)
{
	if (!key || (scene->typing && edit_filter(scene, key)))
		return SCREEN_NOTHING;
	for_each_entry(binding, bindings) {
		int direction = direction_of(binding, key);

		if (!direction || !keys_apply(binding, scene))
			continue;
		if (binding->act)
			binding->act(scene, direction);
		scene->typing &= !views[scene_view(scene)].is_page;
		return binding->requests[direction > 0];
	}
	return SCREEN_NOTHING;
}
