// SPDX-License-Identifier: GPL-2.0-only
/* check gives one verdict, explained, with a monitoring plugin's exit status. */
#include "cli/commands.h"
#include "cli/gate.h"
#include "lib/fail.h"
#include "run/machine_report.h"
#include "run/output.h"
#include "run/recorded_report.h"

static const enum check_status statuses[] = {
	[VERDICT_CLEAR] = STATUS_OK,
	[VERDICT_AT_RISK] = STATUS_WARNING,
	[VERDICT_AFFECTED] = STATUS_CRITICAL,
	[VERDICT_UNKNOWN] = STATUS_UNKNOWN,
};

int check_run(const struct options *options)
{
	struct report *report;
	struct output output;
	enum check_status status;

	fail_with(STATUS_UNKNOWN);
	report = options->nr_operands ? recorded_report(options) : machine_report(options);
	output_open(&output, options, stdout);
	output_explain(&output, report);
	status = statuses[report->verdict];
	if (status != STATUS_CRITICAL)
		status = gate_status(options, report) ?: status;
	report_free(report);
	return (int)status;
}
