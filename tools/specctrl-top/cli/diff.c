// SPDX-License-Identifier: GPL-2.0-only
/* diff compares two recordings. */
#include "cli/commands.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "run/recorded_diff.h"

int diff_run(const struct options *options)
{
	if (text_is(options->operands[0], "-") && text_is(options->operands[1], "-"))
		fail(EX_USAGE, "only one of the recordings can be the standard input");
	recorded_diff_print(options);
	return 0;
}
