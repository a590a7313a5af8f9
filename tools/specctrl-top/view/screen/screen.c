// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/screen.h"

#include <curses.h>
#include <locale.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "view/columns.h"
#include "view/explain.h"

struct screen {
	SCREEN *terminal;
	struct report *report;
};

static void leave(void)
{
	endwin();
}

struct screen *screen_open(void)
{
	struct screen *screen;
	SCREEN *terminal;

	setlocale(LC_CTYPE, "");
	terminal = newterm(NULL, stdout, stdin);
	if (!terminal)
		return NULL;
	screen = must_calloc(1, sizeof(*screen));
	screen->terminal = terminal;
	fail_after(leave);
	cbreak();
	noecho();
	nodelay(stdscr, true);
	return screen;
}

void screen_close(struct screen *screen)
{
	fail_after(NULL);
	leave();
	delscreen(screen->terminal);
	report_free(screen->report);
	free(screen);
}

void screen_show(struct screen *screen, struct report *report)
{
	char text[CELL_SIZE];

	report_free(screen->report);
	screen->report = report;
	erase();
	explain_machine(report, text, sizeof(text));
	printw("%s\n%s: %s\n", text, verdict_name(report->verdict), report->summary);
	for_each_cpu(cpu, &report->shown) {
		column_format(column_find("exposed"), report, cpu, text);
		printw("CPU %3d  exposed %6s%%  ", cpu, text);
		column_format(column_find("states"), report, cpu, text);
		printw("%s\n", text);
	}
	refresh();
}

enum screen_request screen_read_keys(struct screen *screen)
{
	for (int key; (key = getch()) != ERR;)
		if (key == 'q')
			return SCREEN_QUIT;
	return SCREEN_NOTHING;
}
