// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/keys.h"

#include "lib/text.h"
#include "lib/utf8.h"
#include "view/screen/terminal.h"

#define FAR (1 << 20)

#define CORE_LISTS (BIT(VIEW_CORES) | BIT(VIEW_STATES) | BIT(VIEW_MAP))
#define LISTS	   (CORE_LISTS | BIT(VIEW_THREADS))
#define TABLES	   (LISTS & ~BIT(VIEW_MAP))
#define TABS	   (LISTS | BIT(VIEW_FINDINGS))
#define CORE_PAGES (BIT(VIEW_CORE) | BIT(VIEW_SLEEPS))
#define STALLS	   (BIT(VIEW_STALLS) | BIT(VIEW_STRIP))
#define REPORTS	   (TABS | CORE_PAGES | BIT(VIEW_NEIGHBOURS) | STALLS)
#define EVERYWHERE (REPORTS | BIT(VIEW_HELP))

static bool is_in(const struct scene *scene, unsigned int mask)
{
	return BIT(scene_view(scene)) & mask;
}

static void move_selection(struct scene *scene, int by)
{
	if (scene_has_stalls_open(scene))
		stall_log_move(&scene->stalls, by);
	else if (scene->tab == VIEW_THREADS)
		groups_move(&scene->groups, by);
	else
		cores_move(&scene->cores, by);
}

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
		move_selection(scene, by);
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

static void go_across(struct scene *scene, int direction)
{
	if (is_in(scene, REPORTS & ~BIT(VIEW_FINDINGS)))
		move_selection(scene, direction);
}

static bool has_rows(const struct scene *scene)
{
	if (scene_has_stalls_open(scene))
		return scene->stalls.listed.stalls.count;
	return scene->tab == VIEW_THREADS ? scene->groups.count : scene->cores.count;
}

/* Choosing a row keeps it open when another becomes the worst. */
static void open_page(struct scene *scene, enum view_id page)
{
	if (!has_rows(scene))
		return;
	move_selection(scene, 0);
	scene->page = page;
	position_of(scene)->first = 0;
}

static void open_selection(struct scene *scene, int unused)
{
	if (is_in(scene, LISTS))
		open_page(scene, scene->tab == VIEW_THREADS ? VIEW_NEIGHBOURS : VIEW_CORE);
	else if (is_in(scene, BIT(VIEW_STALLS)))
		open_page(scene, VIEW_STRIP);
	else if (!scene->help_open)
		scene->page = views[scene->page].under;
}

static void forget_choice(struct scene *scene)
{
	if (scene->tab == VIEW_THREADS)
		scene->groups.has_chosen = false;
	else
		scene->cores.chosen_cpu = -1;
}

static void back_out(struct scene *scene, int unused)
{
	if (scene->help_open)
		scene->help_open = false;
	else if (scene->page)
		scene->page = views[scene->page].under;
	else if (*scene_filter(scene))
		*scene_filter(scene) = '\0';
	else
		forget_choice(scene);
}

static void open_tab(struct scene *scene, enum view_id tab)
{
	scene->help_open = false;
	scene->page = NO_PAGE;
	scene->tab = tab;
}

static void change_tab(struct scene *scene, int direction)
{
	open_tab(scene, (scene->tab + NR_TABS + direction) % NR_TABS);
}

static void open_threads(struct scene *scene, int unused)
{
	open_tab(scene, VIEW_THREADS);
}

static void toggle_stalls(struct scene *scene, int unused)
{
	bool was_open = is_in(scene, STALLS);

	open_tab(scene, VIEW_THREADS);
	if (!was_open)
		scene->page = VIEW_STALLS;
	stall_log_forget_choice(&scene->stalls);
}

static void toggle_sleeps(struct scene *scene, int unused)
{
	bool was_open = is_in(scene, BIT(VIEW_SLEEPS));

	open_tab(scene, BIT(scene->tab) & CORE_LISTS ? scene->tab : VIEW_CORES);
	if (!was_open)
		open_page(scene, VIEW_SLEEPS);
}

/* A view that stayed open would start its tracer again. */
static void leave_traced_views(struct scene *scene, int unused)
{
	unsigned int stopped = scene->playback->stoppable;

	if ((stopped & TRACE_THREADS && scene->tab == VIEW_THREADS) ||
	    (stopped & TRACE_SLEEPS && scene->page == VIEW_SLEEPS))
		open_tab(scene, VIEW_CORES);
}

static void change_grouping(struct scene *scene, int unused)
{
	if (scene->tab == VIEW_THREADS && !scene_has_stalls_open(scene))
		scene->groups.grouping = (scene->groups.grouping + 1) % NR_GROUPINGS;
}

/* Whoever sorts wants to see what now comes first. */
static void change_sort(struct scene *scene, int direction)
{
	struct cores *cores = &scene->cores;

	if (!is_in(scene, TABLES))
		return;
	if (scene->tab == VIEW_THREADS) {
		groups_change_sort(&scene->groups, direction);
	} else {
		cores->sort = (cores->sort + nr_sorts + direction) % nr_sorts;
		cores->inverted = !direction && !cores->inverted;
	}
	forget_choice(scene);
}

static void invert_sort(struct scene *scene, int unused)
{
	change_sort(scene, 0);
}

static void start_filter(struct scene *scene, int unused)
{
	open_tab(scene, BIT(scene->tab) & LISTS ? scene->tab : VIEW_CORES);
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
	{ .forth = { '\n' }, .act = open_selection,
	  .names = "Enter", .help = "open the selected core, thread or stall, or close it",
	  .hint_key = "Enter", .hint = "open", .hint_views = LISTS | BIT(VIEW_STALLS) },
	{ .forth = { 't' }, .act = open_threads,
	  .names = "t", .help = "the threads, and what ran beside each; this starts a tracer" },
	{ .forth = { 'l' }, .act = toggle_stalls,
	  .names = "l", .help = "list the threads' longest stalls; this starts a tracer",
	  .hint_key = "l", .hint = "stalls",
	  .hint_views = BIT(VIEW_THREADS) | BIT(VIEW_NEIGHBOURS) },
	{ .forth = { 'p' }, .act = change_grouping,
	  .names = "p", .help = "group the threads by process, cgroup or tenant, or not at all",
	  .hint_key = "p", .hint = "group", .hint_views = BIT(VIEW_THREADS) },
	{ .forth = { 's' }, .act = toggle_sleeps,
	  .names = "s", .help = "the selected core's sleeps and wakers; this starts a tracer",
	  .hint_key = "s", .hint = "sleeps", .hint_views = BIT(VIEW_CORE) },
	{ .forth = { 'x' }, .act = leave_traced_views, .requests = { 0, SCREEN_UNTRACE },
	  .use = USE_LIVE, .names = "x", .help = "stop the tracers that t, l and s started" },
	{ .forth = { KEY_ESCAPE }, .act = back_out,
	  .names = "Esc", .help = "close; else drop the filter; else select the first row",
	  .hint_key = "Esc", .hint = "back", .hint_views = EVERYWHERE & ~TABS },
	{ .back = { KEY_UP, 'k' }, .forth = { KEY_DOWN, 'j' }, .act = go_line,
	  .names = "Up Down k j", .help = "move by a line",
	  .hint_key = "j k", .hint = "scroll",
	  .hint_views = EVERYWHERE & ~LISTS & ~BIT(VIEW_STALLS) },
	{ .back = { KEY_LEFT }, .forth = { KEY_RIGHT }, .act = go_across,
	  .names = "Left Right", .help = "the core, thread or stall before, or the next",
	  .hint_key = "Left Right", .hint = "core", .hint_views = CORE_PAGES },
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
	  .names = "/", .help = "filter by CPUs, a name or a mark; threads by id or cgroup too",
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
	char *filter = scene_filter(scene);

	/* A character beyond ASCII comes a byte at a time. */
	if (key >= ' ' && key <= UCHAR_MAX)
		text_append(filter, FILTER_SIZE, "", "%c", key);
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
