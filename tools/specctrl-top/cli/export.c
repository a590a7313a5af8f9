// SPDX-License-Identifier: GPL-2.0-only
/* export keeps a file of metrics up to date. */
#include "run/export.h"

#include "cli/commands.h"
#include "lib/fail.h"
#include "lib/text.h"

int export_run(const struct options *options)
{
	struct options chosen = *options;

	if (!options->prometheus)
		fail(EX_USAGE, "export needs --prometheus FILE");
	if (options->flight_bytes && !options->flight)
		fail(EX_USAGE, "--flight-size needs --flight FILE");
	if (options->flight && text_is(options->flight, options->prometheus))
		fail(EX_USAGE, "--flight and --prometheus need a file each");
	if (options->no_threads && workload_is_selected(&options->selectors))
		fail(EX_USAGE, "--no-threads cannot be used with a workload");

	/* Nobody knows beforehand who will be hurt in the night. */
	if (options->flight && !options->no_threads && !workload_is_selected(&options->selectors))
		chosen.selectors.threads = true;
	return export_metrics(&chosen) ? 0 : EX_OSERR;
}
