// SPDX-License-Identifier: GPL-2.0-only
/* export keeps a file of metrics up to date. */
#include "run/export.h"

#include "cli/commands.h"
#include "lib/fail.h"

int export_run(const struct options *options)
{
	if (!options->prometheus)
		fail(EX_USAGE, "export needs --prometheus FILE");
	return export_metrics(options) ? 0 : EX_OSERR;
}
