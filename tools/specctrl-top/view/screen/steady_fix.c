// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/steady_fix.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "view/report/headline_text.h"

/* A fix that still applies gives way once so many reports in a row have had another. */
#define MAX_MISSES 3

/* A fix for idle siblings covers all its victims. One that moves work suits only the worst. */
static bool has_victim(const struct finding *finding, int victim)
{
	return finding->victim == victim || (finding->id == FINDING_IDLE_IBRS && victim >= 0 &&
					     cpuset_has(&finding->cpus, victim));
}

static bool still_applies(const struct steady_fix *fix, const struct report *report)
{
	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct finding *finding = report->findings[i];

		if (finding->id == fix->finding && finding->nr_fixes &&
		    finding->fixes->id == fix->id && has_victim(finding, fix->victim))
			return true;
	}
	return false;
}

void steady_fix_update(struct steady_fix *fix, const struct report *report, bool follows)
{
	const struct finding *finding = report->headline.to_fix;
	bool is_command;
	const char *text = headline_fix_line(report, &is_command);

	if (follows && fix->text && text && !text_is(text, fix->text) &&
	    still_applies(fix, report) && ++fix->misses < MAX_MISSES)
		return;
	steady_fix_free(fix);
	if (finding && text)
		*fix = (struct steady_fix){
			must(strdup(text)), is_command,		finding_is_of_neighbours(finding),
			finding->id,	    finding->fixes->id, finding->victim,
		};
}

void steady_fix_free(struct steady_fix *fix)
{
	free(fix->text);
	*fix = (struct steady_fix){};
}
