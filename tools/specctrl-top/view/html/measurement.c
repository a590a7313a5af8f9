// SPDX-License-Identifier: GPL-2.0-only
/* The page for measure: the result, its interval, and every round. */
#include "view/text/measurement.h"

#include "view/html/chart.h"
#include "view/html/html.h"
#include "view/html/markup.h"
#include "view/html/page.h"

/* The chart and the table show so many pairs, spread evenly over all of them. */
#define MAX_SHOWN 200

static const char *const values[] = {
	[METRIC_LOOP] = "speed of a test loop",
	[METRIC_RUN_TIME] = "run time",
	[METRIC_PRINTED] = "benchmark's figure",
	[METRIC_COUNTER] = "service's rate",
};

static const char *headline(const struct measurement *measurement)
{
	const struct comparison *result = &measurement->result;
	const char *held = measurement_arm_name(measurement, HELD);

	if (result->outcome == COMPARISON_TOO_NOISY)
		return say("Too noisy to tell what changes with %s", held);
	if (result->outcome == COMPARISON_NO_DIFFERENCE && result->never_varied)
		return say("The %s never varied, with %s or without", values[measurement->metric],
			   held);
	if (result->outcome == COMPARISON_NO_DIFFERENCE)
		return say("No difference was found with %s", held);
	if (isnan(result->change))
		return say("The %s differed with %s", values[measurement->metric], held);
	return say("With %s, the %s was %s%s %s", held, values[measurement->metric],
		   comparison_is_slight(result) ? "only " : "",
		   measurement_say_size(result->change), result->change > 0 ? "higher" : "lower");
}

struct advice {
	enum tone tone;
	const char *text;
};

static struct advice advice_on(const struct comparison *result)
{
	if (result->outcome == COMPARISON_TOO_NOISY)
		return (struct advice){ TONE_UNSURE,
					"Decide nothing from this. Measure again, with "
					"more pairs or on a quieter machine." };
	if (result->outcome == COMPARISON_NO_DIFFERENCE && result->never_varied)
		return (struct advice){ TONE_UNSURE,
					"Measure again, with a figure that follows the "
					"work more finely." };
	if (result->outcome == COMPARISON_NO_DIFFERENCE || comparison_is_slight(result))
		return (struct advice){ TONE_GOOD,
					"For this work, a change here would gain little." };
	return (struct advice){ TONE_WARNING, "Weigh this against the price of the fix, which "
					      "specctrl-top check gives." };
}

static void put_answer(const struct measurement *measurement, FILE *out)
{
	struct advice advice = advice_on(&measurement->result);
	const char *text = measurement_text(measurement);

	page_begin(out,
		   say("on %zu pairs of rounds, on %s", measurement->done,
		       say_cpus(&measurement->cpus)),
		   advice.tone, headline(measurement));
	page_badge(out, advice.tone, "Outcome", measurement_outcome_id(measurement));
	html_paragraph(out, say("The same work was measured by turns, with %s and with %s, so that "
				"anything else that changed would touch both alike.",
				measurement_arm_name(measurement, HELD),
				measurement_arm_name(measurement, CLEARED)));
	fputs("<h2>What was found</h2>\n", out);
	for (size_t length; *text; text += length + !!text[length]) {
		length = strcspn(text, "\n");
		html_paragraph(out, say("%.*s", (int)length, text));
	}
	fputs("<h2>What to do</h2>\n", out);
	html_paragraph(out, advice.text);
	html_section_end(out);
}

/* Returns the least of 1, 2, 4, 6, 8 and 10 times a power of ten that reaches @value. */
static double round_up(double value)
{
	double power = pow(10, floor(log10(value)));

	return value <= power ? power : 2 * power * ceil(value / power / 2);
}

static void put_interval(const struct measurement *measurement, FILE *out)
{
	const struct comparison *result = &measurement->result;
	double reach = round_up(fmax(fmax(-result->low, result->high), 2 * NEGLIGIBLE_CHANGE));
	double low = 0.5 + result->low / reach / 2, high = 0.5 + result->high / reach / 2;
	bool noisy = result->outcome == COMPARISON_TOO_NOISY;
	const char *text;

	if (!isfinite(result->low) || !isfinite(result->high))
		return;
	text = measurement_say_range(result);
	html_section(out, "interval", noisy ? "What the change may be" : "The size of the change");
	html_paragraph(out,
		       say("The true change lies in the shaded range, %s, with %g%% confidence.%s",
			   text, 100 * CONFIDENCE,
			   noisy ? " That is too wide to tell its size, or even its direction." :
				   ""));
	chart_plot(out, say("Change in the %s with %s", values[measurement->metric],
			    measurement_arm_name(measurement, HELD)));
	for (int tick = -2; tick <= 2; tick++)
		chart_x_tick(out, 0.5 + tick / 4.0, tick ? say("%+g%%", 50 * reach * tick) : "0");
	chart_box(out, FILL_SHARED, (struct span){ low - 0.002, high + 0.002 },
		  (struct span){ 0.3, 0.7 }, text);
	if (result->outcome == COMPARISON_DIFFERENCE)
		chart_mark(out, 0.5 + result->change / reach / 2,
			   measurement_say_size(result->change));
	chart_end(out);
	html_section_end(out);
}

static size_t stride_of(const struct measurement *measurement)
{
	return (measurement->done + MAX_SHOWN - 1) / MAX_SHOWN;
}

static const char *say_value(const struct measurement *measurement, double value)
{
	return say_joined(say("%.6g", value), " ", measurement_unit(measurement));
}

static void put_pair(const struct measurement *measurement, size_t number, struct span scale,
		     FILE *out)
{
	static const enum fill fills[NR_ARMS] = { [HELD] = FILL_EXPOSED, [CLEARED] = FILL_SHARED };
	const struct pair *pair = &measurement->pairs[number];
	double width = (double)stride_of(measurement) / (double)measurement->done;
	double x = (double)number / (double)measurement->done + 0.1 * width;

	for (int arm = 0; arm < NR_ARMS; arm++) {
		double value = pair->rounds[arm].value, range = scale.max - scale.min;

		chart_box(out, pair_counts(pair) ? fills[arm] : FILL_DOUBT,
			  (struct span){ x + 0.4 * width * arm, x + 0.4 * width * (arm + 1) },
			  (struct span){ (fmin(value, 0) - scale.min) / range,
					 (fmax(value, 0) - scale.min) / range },
			  say("pair %zu, %s: %s", number + 1,
			      measurement_arm_name(measurement, arm),
			      say_value(measurement, value)));
	}
}

static void put_chart(const struct measurement *measurement, FILE *out)
{
	const char *labels[NR_FILLS] = {
		[FILL_EXPOSED] = measurement_arm_name(measurement, HELD),
		[FILL_SHARED] = measurement_arm_name(measurement, CLEARED),
		[FILL_DOUBT] = measurement->result.pairs < measurement->done ? "left out" : NULL,
	};
	double half = 0.5 / (double)measurement->done;
	struct span scale = SPAN_NONE;

	for (size_t i = 0; i < measurement->done; i++) {
		for_each_entry(round, measurement->pairs[i].rounds) {
			scale.min = fmin(scale.min, round->value);
			scale.max = fmax(scale.max, round->value);
		}
	}
	scale.min = scale.min ? -round_up(-scale.min) : 0;
	scale.max = round_up(scale.max ?: 1);

	chart_legend(out, labels);
	chart_plot(out, say_joined(say("The %s", values[measurement->metric]), ", in ",
				   measurement_unit(measurement)));
	for (int tick = 0; tick <= 2; tick++)
		chart_y_tick(out, tick / 2.0,
			     say("%.3g", scale.min + (scale.max - scale.min) * tick / 2));
	chart_x_tick(out, half, "pair 1");
	chart_x_tick(out, 1 - half, say("%zu", measurement->done));
	for (size_t i = 0; i < measurement->done; i += stride_of(measurement))
		put_pair(measurement, i, scale, out);
	chart_end(out);
}

static const char *say_confirmed(const struct pair *pair)
{
	if (!pair_counts(pair))
		return "no; left out";
	return pair->rounds[HELD].confirmed && pair->rounds[CLEARED].confirmed ? "yes" : "not seen";
}

static void put_rounds(const struct measurement *measurement, FILE *out)
{
	html_section(out, "rounds", "The rounds");
	if (stride_of(measurement) > 1)
		html_paragraph(out, say("One pair in %zu is shown.", stride_of(measurement)));
	put_chart(measurement, out);
	html_table(out,
		   (const char *[]){ "Pair", measurement_arm_name(measurement, HELD),
				     measurement_arm_name(measurement, CLEARED), "Confirmed" },
		   4);
	for (size_t i = 0; i < measurement->done; i += stride_of(measurement)) {
		const struct pair *pair = &measurement->pairs[i];

		html_table_line(out,
				(const char *[]){
					say("%zu", i + 1),
					say_value(measurement, pair->rounds[HELD].value),
					say_value(measurement, pair->rounds[CLEARED].value),
					say_confirmed(pair) },
				4);
	}
	html_table_end(out);
	html_section_end(out);
}

void html_print_measurement(const struct measurement *measurement, FILE *out)
{
	put_answer(measurement, out);
	put_interval(measurement, out);
	put_rounds(measurement, out);
	page_end(out, NULL);
}
