// SPDX-License-Identifier: GPL-2.0-only
/* specctrl-top shows whether a thread is slowed by its SMT sibling, and why. */
#include "cli/options.h"
#include "lib/utf8.h"
#include "run/output.h"
#include "run/tenant_list.h"

static bool writes_a_recording(const struct options *options)
{
	return options->command == &commands[COMMAND_RECORD] ||
	       options->command == &commands[COMMAND_CUT];
}

/*
 * Formats for programs have ASCII alone, and --metric matches bytes. A recording and a page are
 * for people in the end, wherever they are.
 */
static void choose_encoding(const struct options *options)
{
	if (options->format == FORMAT_JSON || options->format == FORMAT_CSV ||
	    options->prometheus || options->metric)
		return;
	if (options->format == FORMAT_HTML ||
	    (writes_a_recording(options) && options->format == FORMAT_ANY))
		utf8_keep();
	else
		utf8_keep_for_user();
}

int main(int argc, char **argv)
{
	static struct options options;

	options_parse(&options, argc, argv);
	choose_encoding(&options);
	if (options.list_tenants)
		return tenant_list_print(&options);
	output_guard_inputs(&options, writes_a_recording(&options));
	return options.command->run(&options);
}
