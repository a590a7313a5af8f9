// SPDX-License-Identifier: GPL-2.0-only
#include "cli/help.h"

#include <stdlib.h>

#include "cli/option_table.h"
#include "lib/text.h"
#include "run/output.h"

#define HELP_WIDTH 79

static const char examples[] =
	"\nExamples:\n"
	"  specctrl-top check -p $(pidof l2fwd)    what slows this process's cores?\n"
	"  specctrl-top check --root sos.tar.xz    is a saved machine at risk of IBRS?\n"
	"  specctrl-top -c 2-5                     watch four CPUs and their siblings\n"
	"  specctrl-top --json -- ./benchmark      one report over a command's life\n";

static void print_entry(const char *term, int indent, const char *text)
{
	do {
		size_t length = text_fit(text, HELP_WIDTH - 2 - indent);

		printf("  %-*s%.*s\n", indent, term, (int)length, text);
		text += length + strspn(text + length, " ");
		term = "";
	} while (*text);
}

static void print_usage(const char *lead, const struct command *command)
{
	printf("%-7sspecctrl-top %s%s%s\n", lead, command->name, *command->name ? " " : "",
	       command->usage);
}

static void print_commands(void)
{
	for_each_entry(command, commands)
		print_usage(command == commands ? "Usage:" : "", command);
	puts("\nShows what on its SMT sibling slows a thread: a neighbour, or legacy "
	     "IBRS.\n\nCommands:");
	for_each_entry(command, commands)
		print_entry(*command->name ? command->name : "(none)", 10, command->help);
}

static void print_help(const struct command *command)
{
	bool general = command == &commands[COMMAND_TOP];

	if (general) {
		print_commands();
	} else {
		print_usage("Usage:", command);
		putchar('\n');
		print_entry("", 0, command->help);
	}

	puts(general ? "\nOptions (specctrl-top COMMAND --help lists that command's own):" :
		       "\nOptions:");
	for (const struct option_entry *entry = option_table; entry < option_table + nr_options;
	     entry++) {
		char term[48] = "   ";

		if (!general && !(entry->commands & BIT(command - commands)))
			continue;
		if (entry->letter)
			snprintf(term, sizeof(term), "-%c,", entry->letter);
		text_add(term, " ", "--%s %s", entry->name, entry->argument ?: "");
		print_entry(term, 26, entry->help);
	}
	if (general)
		fputs(examples, stdout);
}

static void print_columns(void)
{
	for (int i = 0; i < nr_columns; i++)
		printf("%-17s %-12s %s\n", columns[i].id, columns[i].heading, columns[i].help);
}

void help_print_listing(const struct options *options)
{
	if (options->listing == LISTING_HELP)
		print_help(options->command);
	else if (options->listing == LISTING_COLUMNS)
		print_columns();
	else
		puts("specctrl-top " VERSION);
	output_flush(stdout, NULL);
	exit(0);
}
