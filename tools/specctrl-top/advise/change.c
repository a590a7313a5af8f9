// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exposure also goes away when the victim stops, or when its sibling gets work. So "fixed" is
 * kept for a victim that had the same chance of being exposed both times.
 */
#include "advise/change.h"

/* A smaller change is none, however steady the runs: 2 points, or a tenth of the greater share. */
#define LEAST_CHANGE	  0.02
#define LEAST_CHANGE_PART 0.1

/* A small change is more easily made by chance, and so has to be surer. */
#define CONFIDENCE_IF_LARGE 0.9
#define CONFIDENCE_IF_SMALL 0.99

struct side side_from(const struct report *report, struct span ran_ns, struct span wanted_ns,
		      struct span harmed_ns, double threshold)
{
	struct side side = { .measured = true,
			     .ns = report->account.ns,
			     .ran = ran_ns.min / report->account.ns,
			     .share = account_shares(&report->account, harmed_ns) };

	side.part = (struct span){ clamp_to(harmed_ns.min / wanted_ns.min, 1),
				   clamp_to(harmed_ns.max / wanted_ns.min, 1) };
	side.would_suffer = side.part.max && side.part.max >= threshold;
	return side;
}

/* Whether the harmed part doubled, or the unharmed part halved. */
static bool is_far_more(const struct side *side, const struct side *than)
{
	return than->part.max < ALIKE * side->part.min ||
	       1 - side->part.min < ALIKE * (1 - than->part.max);
}

/* UNKNOWN is a difference that may be chance. */
static enum answer has_greater_part(const struct side *side, const struct side *than)
{
	double difference = side->part.min - than->part.max;
	bool starved = side->ran < ALIKE * than->ran && side->waited > than->waited;
	bool large = is_far_more(side, than);

	if (difference < LEAST_CHANGE ||
	    (difference <= LEAST_CHANGE_PART * side->part.min && !starved))
		return NO;
	if (!variation_is_known(&side->variation) || !variation_is_known(&than->variation))
		return large ? YES : UNKNOWN;
	return exceeds_variation(difference, &side->variation, &than->variation,
				 large ? CONFIDENCE_IF_LARGE : CONFIDENCE_IF_SMALL) ?
		       YES :
		       UNKNOWN;
}

/* A run that is far longer than the other may have met a longer stall by chance. */
static enum answer has_longer_stall(const struct side *side, const struct side *than)
{
	if (than->longest_stall_ns.max >= ALIKE * side->longest_stall_ns.min)
		return NO;
	return than->ns >= ALIKE * side->ns ? YES : UNKNOWN;
}

/*
 * Stalls decide where the shares show no change. And half a core is more than none, so to trade
 * waiting for sharing is not to be worse off.
 */
static enum answer is_worse_off(const struct side *side, const struct side *than)
{
	if (has_greater_part(than, side) == YES || than->waited > side->waited + NOISY)
		return NO;
	return either(has_greater_part(side, than), has_longer_stall(side, than));
}

static enum change judge_lasting_harm(const struct side *before, const struct side *after,
				      bool same_chance)
{
	enum answer better = same_chance ? is_worse_off(before, after) : NO;

	if (better == YES)
		return CHANGE_LESS_EXPOSED;
	return better == UNKNOWN || (same_chance && is_worse_off(after, before) == UNKNOWN) ?
		       CHANGE_WITHIN_VARIATION :
		       CHANGE_STILL_EXPOSED;
}

enum change judge_change(const struct side *before, const struct side *after, struct doubts doubts)
{
	bool measured = before->measured && after->measured;
	/* Time spent waiting is no work, so it is the running time that has to be alike. */
	bool ran_before = before->ran >= ALIKE * after->ran,
	     ran_again = after->ran >= ALIKE * before->ran;

	if (after->suffers == YES) {
		if (measured && ran_before && is_worse_off(after, before) == YES)
			return CHANGE_MORE_EXPOSED;
		if (before->suffers != YES)
			return CHANGE_NEWLY_EXPOSED;
		return judge_lasting_harm(before, after,
					  measured && ran_again && !doubts.sibling_busy);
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
		return judge_lasting_harm(before, after, true);
	return after->ns < before->variation.lull_ns ? CHANGE_TOO_SHORT : CHANGE_FIXED;
}

/*
 * Where a cause is still there, the exposure may come back. What is merely unknown takes nothing
 * from what was measured.
 */
bool verdict_allows_fixed(const struct diff *diff, enum verdict after)
{
	return after != VERDICT_AT_RISK && !(after == VERDICT_UNKNOWN && became_a_guest(diff));
}

bool sibling_got_busy(const struct diff *diff, const struct side *before, double beside_busy)
{
	return mode_idles_in_legacy_ibrs(diff->after->machine->mode) &&
	       1 - beside_busy < ALIKE * before->part.min;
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
