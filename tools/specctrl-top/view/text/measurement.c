// SPDX-License-Identifier: GPL-2.0-only
#include "view/text/measurement.h"

#include "lib/text.h"
#include "view/words/say.h"

static const struct {
	const char *arms[NR_ARMS];
	const char *subject;
} varies[NR_VARIES] = {
	[VARY_IBRS] = { { "IBRS held", "IBRS cleared" }, "the sibling's IBRS" },
	[VARY_SIBLING] = { { "sibling busy", "sibling idle" }, "a busy sibling" },
	[VARY_POLL] = { { "sibling polling", "sibling asleep" }, "a polling sibling" },
	[VARY_SSBD] = { { "SSBD on", "SSBD off" }, "SSBD" },
};

static const struct {
	const char *id, *words, *unit;
} metrics[] = {
	[METRIC_LOOP] = { "loop", "the built-in loop's rate", "million calls/s" },
	[METRIC_RUN_TIME] = { "run-time", "the run time", "s" },
	[METRIC_PRINTED] = { "printed", "the printed number", "" },
	[METRIC_COUNTER] = { "counter", "the counter's rate", "per second" },
};

const char *measurement_arm_name(const struct measurement *measurement, enum arm arm)
{
	return varies[measurement->vary].arms[arm];
}

const char *measurement_unit(const struct measurement *measurement)
{
	if (measurement->metric == METRIC_LOOP && measurement->vary == VARY_SSBD)
		return "million updates/s";
	return metrics[measurement->metric].unit;
}

const char *measurement_metric_id(const struct measurement *measurement)
{
	return metrics[measurement->metric].id;
}

const char *measurement_outcome_id(const struct measurement *measurement)
{
	static const char *const ids[] = {
		[COMPARISON_TOO_NOISY] = "too-noisy",
		[COMPARISON_NO_DIFFERENCE] = "no-difference",
		[COMPARISON_DIFFERENCE] = "difference",
	};

	return ids[measurement->result.outcome];
}

static const char *say_effect(struct span share)
{
	double least = round(100 * share.min), most = round(100 * share.max);

	return least == most ? say("%.0f%%", least) : say("%.0f-%.0f%%", least, most);
}

/* Enough decimal places that a small change is not written as none. */
static int places_for(double change)
{
	return change ? (int)fmin(fmax(-floor(log10(100 * fabs(change))), 1), 6) : 1;
}

const char *measurement_say_size(double change)
{
	return say("%.*f%%", places_for(change), 100 * fabs(change));
}

const char *measurement_say_range(const struct comparison *result)
{
	int places = places_for(fmax(-result->low, result->high));

	if (result->outcome == COMPARISON_DIFFERENCE)
		places = places_for(fmin(fabs(result->low), fabs(result->high)));
	return say("%+.*f%% to %+.*f%%", places, 100 * result->low, places, 100 * result->high);
}

static const char *say_interval(const struct comparison *result)
{
	if (isnan(result->low))
		return "";
	return say(" (%g%% confidence interval: %s)", 100 * CONFIDENCE,
		   measurement_say_range(result));
}

static const char *say_difference(const struct measurement *measurement)
{
	const struct comparison *result = &measurement->result;
	const char *text = say(
		"Result: %s %s %s%s%s.", varies[measurement->vary].subject,
		result->mean[HELD].value > result->mean[CLEARED].value ? "raises" : "lowers",
		metrics[measurement->metric].words,
		isnan(result->change) ? "" : say(" by %s", measurement_say_size(result->change)),
		say_interval(result));

	if (result->never_varied)
		return say("%s The figure never varied within an arm, so it has no confidence "
			   "interval, and is only as exact as its last digit.",
			   text);
	return comparison_is_slight(result) ? say("%s That is real, but slight.", text) : text;
}

static const char *say_no_difference(const struct measurement *measurement)
{
	const struct comparison *result = &measurement->result;
	const struct round *mean = &result->mean[HELD];
	const char *text = say("Result: no difference found in %s",
			       metrics[measurement->metric].words);

	if (result->never_varied)
		return say("%s. Every round gave %s%.10g, so this rules out only a change that is "
			   "large enough to show in that figure.",
			   text, mean->rise ? "a rise of " : "", mean->rise ?: mean->value);
	/* Rounding down would claim too much. */
	return say("%s. This rules out that %s changes it by more than %.1f%%%s.", text,
		   varies[measurement->vary].subject,
		   ceil(1000 * fmax(-result->low, result->high)) / 10, say_interval(result));
}

static const char *say_too_noisy(const struct measurement *measurement)
{
	const struct comparison *result = &measurement->result;
	const char *advice = "";

	if (result->pairs_needed <= MAX_PAIRS)
		advice = say(" With this much noise, about %.0f pairs would settle it: -n %.0f.",
			     result->pairs_needed, result->pairs_needed);
	else if (!isnan(result->pairs_needed))
		advice = say(
			" With this much noise it would take about %.0f pairs to settle it, and "
			"measure runs at most %d.",
			result->pairs_needed, MAX_PAIRS);
	return say(
		"Result: too noisy to tell whether %s changes %s%s.%s\n"
		"The usual causes are other work or interrupts on %s, a clock speed that varies, "
		"%s%s.",
		varies[measurement->vary].subject, metrics[measurement->metric].words,
		say_interval(result), advice, say_cpus(&measurement->cpus),
		measurement->in_guest ? "the host's other guests, " : "",
		measurement->metric == METRIC_COUNTER ?
			"a load that varies, and a counter that is seldom updated (raise -i)" :
		measurement->metric == METRIC_LOOP ?
			"and rounds that are too short (raise -i)" :
			"and a benchmark that is short, or waits for a disk or a network");
}

/* A sibling that sleeps, polls or runs may hold IBRS in one of these and not in another. */
static const char *say_confounded(const struct measurement *measurement)
{
	struct span held = measurement->result.mean[HELD].exposed;
	struct span cleared = measurement->result.mean[CLEARED].exposed;
	double least = fmax(held.min - cleared.max, cleared.min - held.max);
	double most = fmax(held.max - cleared.min, cleared.max - held.min);

	if (measurement->vary == VARY_IBRS || most <= SAME_SHARE)
		return NULL;
	return say("IBRS %s this: the exposure was %s with the %s, and %s with the %s. %s",
		   least > SAME_SHARE ? "confounds" : "may confound", say_effect(held),
		   measurement_arm_name(measurement, HELD), say_effect(cleared),
		   measurement_arm_name(measurement, CLEARED),
		   least > SAME_SHARE ? "The result is of both changes together; --vary ibrs "
					"measures IBRS alone." :
					"The tracer, which needs root, gives exact shares.");
}

static const char *say_polled(const struct measurement *measurement)
{
	struct span polled = measurement->result.mean[CLEARED].beside_polling;

	if (measurement->vary != VARY_SIBLING || polled.min <= SAME_SHARE)
		return NULL;
	return say(
		"The idle sibling polled for %s of the time, which has a cost of its own; --vary "
		"poll measures that.",
		say_effect(polled));
}

static const char *say_unconfirmed(const struct measurement *measurement)
{
	const struct round *mean = measurement->result.mean;

	if (mean[HELD].confirmed == YES && mean[CLEARED].confirmed == YES)
		return NULL;
	return "Not every round could be confirmed. That takes longer rounds, or the tracer, which "
	       "needs root.";
}

static const char *say_left_out(const struct measurement *measurement)
{
	size_t left_out = measurement->done - measurement->result.pairs;

	if (!left_out)
		return NULL;
	return say("%zu of the %zu pairs %s left out, as a round did not have what it should.",
		   left_out, measurement->done, left_out == 1 ? "was" : "were");
}

static const char *say_in_guest(const struct measurement *measurement)
{
	if (!measurement->in_guest || measurement->vary == VARY_SSBD)
		return NULL;
	return "This is a virtual machine, whose siblings share a real core only if the host pins "
	       "them to one.";
}

const char *measurement_text(const struct measurement *measurement)
{
	static const char *(*const outcomes[])(const struct measurement *) = {
		[COMPARISON_TOO_NOISY] = say_too_noisy,
		[COMPARISON_NO_DIFFERENCE] = say_no_difference,
		[COMPARISON_DIFFERENCE] = say_difference,
	};
	static const char *(*const caveats[])(const struct measurement *) = {
		say_confounded, say_polled, say_left_out, say_unconfirmed, say_in_guest,
	};
	const char *text = outcomes[measurement->result.outcome](measurement);

	for_each_entry(caveat, caveats)
		text = say_joined(text, "\n", (*caveat)(measurement));
	return text;
}

static const char *say_round(const struct measurement *measurement, const struct round *round,
			     enum arm arm)
{
	const char *const *arms = varies[measurement->vary].arms;
	const char *value = say(fabs(round->value) < 1e5 ? "%10.5g" : "%10.0f", round->value);
	const char *text = say("%-*s  %s", (int)MAX(strlen(arms[HELD]), strlen(arms[CLEARED])),
			       arms[arm], say_joined(value, " ", measurement_unit(measurement)));

	if (measurement->vary == VARY_POLL)
		text = say("%s, polled %s", text, say_effect(round->beside_polling));
	if (measurement->vary == VARY_SIBLING || round->beside_busy.min > SAME_SHARE)
		text = say("%s, shared %s", text, say_effect(round->beside_busy));
	if (measurement->vary == VARY_SSBD && round->ssbd == answer(arm != HELD))
		text = say("%s, ended with %s", text, arms[arm == HELD ? CLEARED : HELD]);
	if (measurement->vary != VARY_SSBD || round->exposed.max)
		text = say("%s, exposed %s", text, say_effect(round->exposed));
	return text;
}

void measurement_print_round(const struct measurement *measurement, enum arm arm, FILE *out)
{
	const struct round *round = &measurement->pairs[measurement->done].rounds[arm];

	fprintf(out, "pair %2zu of %zu: %s%s\n", measurement->done + 1, measurement->planned,
		say_round(measurement, round, arm),
		round->confirmed == NO ? " (not confirmed, so the pair is left out)" : "");
	say_forget();
}

void measurement_print(const struct measurement *measurement, FILE *out, int width)
{
	fprintf(out, "%s, the mean of %zu pairs of rounds:\n", say_cpus(&measurement->cpus),
		measurement->result.pairs);
	for (enum arm arm = 0; arm < NR_ARMS; arm++)
		fprintf(out, "  %s\n", say_round(measurement, &measurement->result.mean[arm], arm));

	for (const char *text = measurement_text(measurement); *text;) {
		const char *paragraph = say("%.*s", (int)strcspn(text, "\n"), text);
		size_t length = text_fit(paragraph, width ? (size_t)width : SIZE_MAX);

		fprintf(out, "%.*s\n", (int)length, text);
		text += length + strspn(text + length, "\n ");
	}
	say_forget();
}
