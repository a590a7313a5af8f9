// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exposure also goes away when the victim stops, or when its sibling gets work. So "fixed" is
 * kept for a victim that had the same chance of being exposed both times.
 */
#include "advise/change.h"

struct side side_from(const struct report *report, struct span busy_ns, struct span harmed_ns,
		      double threshold)
{
	struct side side = { .measured = true, .busy = busy_ns.min / report->account.ns };

	side.share = (struct span){ harmed_ns.min / report->account.ns,
				    harmed_ns.max / report->account.ns };
	side.while_busy = (struct span){ clamp_to(side.share.min / side.busy, 1),
					 clamp_to(side.share.max / side.busy, 1) };
	side.would_suffer = side.while_busy.max && side.while_busy.max >= threshold;
	return side;
}

enum change judge_change(const struct side *before, const struct side *after, struct doubts doubts)
{
	bool measured = before->measured && after->measured;
	bool ran_again = after->busy >= ALIKE * before->busy;
	bool less = after->while_busy.max < ALIKE * before->while_busy.min;

	if (after->suffers == YES) {
		if (measured && before->busy >= ALIKE * after->busy &&
		    before->while_busy.max < ALIKE * after->while_busy.min)
			return CHANGE_MORE_EXPOSED;
		if (before->suffers != YES)
			return CHANGE_NEWLY_EXPOSED;
		return measured && ran_again && less && !doubts.sibling_busy ? CHANGE_LESS_EXPOSED :
									       CHANGE_STILL_EXPOSED;
	}
	if (before->suffers == NO && after->suffers == NO)
		return CHANGE_UNEXPOSED;
	if (!measured)
		return CHANGE_NOT_MEASURED;
	if (before->suffers == UNKNOWN || after->suffers == UNKNOWN)
		return CHANGE_BOUNDS;
	if (!ran_again)
		return CHANGE_NOT_RUNNING;
	if (doubts.sibling_busy)
		return CHANGE_SIBLING_BUSY;
	if (doubts.drift_unread)
		return CHANGE_DRIFT_UNREAD;
	if (after->would_suffer)
		return less ? CHANGE_LESS_EXPOSED : CHANGE_STILL_EXPOSED;
	return CHANGE_FIXED;
}

bool sibling_got_busy(const struct diff *diff, const struct side *before, double beside_busy)
{
	return mode_idles_in_legacy_ibrs(diff->after->machine->mode) &&
	       1 - beside_busy < ALIKE * before->while_busy.min;
}

static bool drift_unread_on(const struct diff *diff, int cpu)
{
	return reading_ibrs_drift(&diff->before->account.cpus[cpu].drift) == YES &&
	       report_is_online(diff->after, cpu) && !diff->after->account.cpus[cpu].hardware.taken;
}

bool drift_unread(const struct diff *diff, int cpu)
{
	for_each_sibling(sibling, diff->before->machine, cpu)
		if (drift_unread_on(diff, sibling))
			return true;
	return drift_unread_on(diff, cpu);
}
