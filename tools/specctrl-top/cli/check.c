// SPDX-License-Identifier: GPL-2.0-only
/* check gives one verdict, explained, with a monitoring plugin's exit status. */
#include "cli/commands.h"
#include "lib/fail.h"
#include "run/machine_report.h"
#include "run/output.h"
#include "run/recorded_report.h"

static const int statuses[] = {
	[VERDICT_CLEAR] = 0,
	[VERDICT_AT_RISK] = 1,
	[VERDICT_AFFECTED] = 2,
	[VERDICT_UNKNOWN] = 3,
};

int check_run(const struct options *options)
{
	struct report *report;
	struct output output;
	int status;

	fail_with(statuses[VERDICT_UNKNOWN]);
	report = options->nr_operands ? recorded_report(options) : machine_report(options);
	output_open(&output, options, stdout);
	output_explain(&output, report);
	status = statuses[report->verdict];
	report_free(report);
	return status;
}
