// SPDX-License-Identifier: GPL-2.0-only
#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/help.h"
#include "cli/option_table.h"
#include "lib/fail.h"
#include "lib/text.h"

#define DEFAULT_THRESHOLD 0.05
#define FIRST_LONG_ONLY	  256
#define MAX_OPTIONS	  64

static int key_of(const struct option_entry *entry)
{
	return entry->letter ?: FIRST_LONG_ONLY + (int)(entry - option_table);
}

static const struct option_entry *entry_of(int key)
{
	for (int i = 0; i < nr_options; i++)
		if (key_of(&option_table[i]) == key)
			return &option_table[i];
	return NULL;
}

static __noreturn void reject(int key, const char *typed)
{
	const struct option_entry *entry = entry_of(optopt);

	if (entry && key == ':')
		fail(EX_USAGE, "%s needs %s", typed, entry->argument);
	if (entry)
		fail(EX_USAGE, "--%s takes no value", entry->name);
	if (optopt)
		fail(EX_USAGE, "unknown option -%c; --help lists them", optopt);
	fail(EX_USAGE, "unknown option %s; --help lists them", typed);
}

static void apply(struct options *options, const struct option_entry *entry, char *argument)
{
	const struct command *command = options->command;
	char name[32];
	const char *expected;

	if (entry->letter)
		snprintf(name, sizeof(name), "-%c (--%s)", entry->letter, entry->name);
	else
		snprintf(name, sizeof(name), "--%s", entry->name);

	for (int id = 0; !(entry->commands & BIT(command - commands)); id++) {
		if (*command->name)
			fail(EX_USAGE, "%s does not take %s", command->name, name);
		if (entry->commands & BIT(id))
			fail(EX_USAGE, "%s needs a command first, as in: specctrl-top %s", name,
			     commands[id].name);
	}
	expected = entry->set(options, argument);
	if (expected)
		fail(EX_USAGE, "%s takes %s, not '%s'", name, expected, argument);
	if (options->listing)
		help_print_listing(options);
}

/* Without quotes, -p $(pidof NAME) brings each id as a word of its own. */
static bool is_another_id(const struct option_entry *entry, const char *word)
{
	return (text_is(entry->name, "pid") || text_is(entry->name, "tid")) && *word &&
	       !word[strspn(word, "0123456789,")];
}

static void read_options(struct options *options, int argc, char **argv)
{
	struct option longs[MAX_OPTIONS + 1] = {};
	char letters[2 * MAX_OPTIONS + 2] = ":";
	int key;

	for (int i = 0; i < nr_options; i++) {
		const struct option_entry *entry = &option_table[i];

		longs[i] = (struct option){ entry->name, !!entry->argument, NULL, key_of(entry) };
		if (entry->letter)
			text_add(letters, "", "%c%s", entry->letter, entry->argument ? ":" : "");
	}
	while ((key = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		if (key == '?' || key == ':')
			reject(key, argv[optind - 1]);
		apply(options, entry_of(key), optarg);
		while (optind < argc && is_another_id(entry_of(key), argv[optind]))
			apply(options, entry_of(key), argv[optind++]);
	}
}

static const struct command *find_command(const char *name)
{
	for_each_entry(command, commands)
		if (name && *name && text_is(name, command->name))
			return command;
	return NULL;
}

static void take_operands(struct options *options, int count, char **words)
{
	const struct command *command = options->command;
	int most = command->nr_operands + command->nr_optional;

	options->operands = words;
	options->nr_operands = count;
	if (count < command->nr_operands)
		fail(EX_USAGE, "usage: specctrl-top %s %s", command->name, command->usage);
	if (count <= most)
		return;
	if (*command->name)
		fail(EX_USAGE, "%s does not expect '%s'", command->name, words[most]);
	if (find_command(*words))
		fail(EX_USAGE, "put '%s' before the options", *words);
	fail(EX_USAGE, "unknown command '%s'; to run a program, put -- before it", *words);
}

/* -c all is the same as no -c. */
static void settle_cpus(struct scope *scope)
{
	if (cpuset_count(&scope->cpus) == CPU_LIMIT)
		scope->cpus = (struct cpuset){};
	scope->all_cpus = cpuset_empty(&scope->cpus);
}

static void check_recording(const struct options *options)
{
	const struct time_option *from = &options->from, *to = &options->to;

	if (!options->nr_operands && (from->kind || to->kind))
		fail(EX_USAGE,
		     "--from and --to choose a stretch of a recording, and none is named");
	if (options->nr_operands &&
	    (options->root || options->hardware || !cpuset_empty(&options->housekeeping)))
		fail(EX_USAGE, "--root, --hardware and -H cannot be used with a recording ('%s')",
		     *options->operands);
}

static void check_html(const struct options *options)
{
	const struct layout *layout = &options->layout;

	if (options->format != FORMAT_HTML)
		return;
	if (options->command == &commands[COMMAND_TOP] && !options->program)
		fail(EX_USAGE, "--html makes one page, so it needs -- COMMAND, or check before it");
	if (options->command == &commands[COMMAND_TOP] && text_is(options->output ?: "-", "-"))
		fail(EX_USAGE, "--html -- COMMAND needs -o FILE, or the page would be mixed with "
			       "the command's output");
	if (layout->show || layout->hide || layout->summary_only || layout->quiet)
		fail(EX_USAGE, "--show, --hide, -S and -q cannot be used with --html");
}

static void check_together(const struct options *options)
{
	const struct layout *layout = &options->layout;

	if (options->root && options->program)
		fail(EX_USAGE, "--root cannot be used with -- COMMAND, which would run outside it");
	if (options->fail_on_noisy && options->command == &commands[COMMAND_TOP] &&
	    !options->program)
		fail(EX_USAGE,
		     "--fail-on judges one report, so it needs -- COMMAND, or check before it");
	if (layout->per_thread && (options->format != FORMAT_CSV || layout->show || layout->hide))
		fail(EX_USAGE, "--per-thread needs --csv, and takes neither --show nor --hide");
	if (options->program && !*options->program)
		fail(EX_USAGE, "-- needs a command after it");
	if (options->program && options->count &&
	    (options->command == &commands[COMMAND_TOP] ||
	     options->command == &commands[COMMAND_RECORD]))
		fail(EX_USAGE, "-n cannot be used with -- COMMAND, which gives one report");
	if ((layout->show || layout->hide) && options->format == FORMAT_JSON)
		fail(EX_USAGE,
		     "--show and --hide are for tables and CSV: JSON always has every field");
	if (options->sleeps && options->format == FORMAT_CSV &&
	    options->command != &commands[COMMAND_RECORD])
		fail(EX_USAGE, "--sleeps cannot be used with --csv, which has no place for them");
	if (layout->summary_only && options->format > FORMAT_TABLE)
		fail(EX_USAGE, "-S cannot be used with --json or --csv");
	if (layout->show && !(layout->show & ~layout->hide))
		fail(EX_USAGE, "--hide leaves none of the columns that --show names");
}

void options_parse(struct options *options, int argc, char **argv)
{
	const struct command *named = find_command(argv[argc > 0]);
	const struct command *command = named ?: &commands[COMMAND_TOP];

	*options = (struct options){
		.command = command,
		.interval_ns = llround(command->default_seconds * NSEC_PER_SEC),
		.scope = { .threshold = DEFAULT_THRESHOLD },
	};
	if (named) {
		argc--;
		argv++;
	}
	for (int i = 1; i < argc && command->takes_program; i++) {
		if (text_is(argv[i], "--")) {
			options->program = &argv[i + 1];
			argc = i;
		}
	}
	read_options(options, argc, argv);
	take_operands(options, argc - optind, argv + optind);
	settle_cpus(&options->scope);
	options->selectors.may_come_later = command != &commands[COMMAND_CHECK];
	if ((options->layout.per_thread || options->per_tenant ||
	     (options->fail_on_noisy && !options->nr_operands && !options->root)) &&
	    !workload_is_selected(&options->selectors))
		options->selectors.threads = true;
	check_recording(options);
	check_html(options);
	check_together(options);
}
