// SPDX-License-Identifier: GPL-2.0-only
#include "view/measurement.h"

#include <math.h>

#include "lib/fail.h"
#include "lib/json.h"
#include "view/batch.h"

static const struct {
	const char *id, *words, *unit;
} metrics[] = {
	[METRIC_LOOP] = { "loop", "the built-in loop's rate", " million calls/s" },
	[METRIC_RUN_TIME] = { "run-time", "the run time", " s" },
	[METRIC_PRINTED] = { "printed", "the printed number", "" },
};

static const char *const sides[NR_SIDES] = { "held", "cleared" };

static void print_figures(const struct measurement *measurement, const struct round *round,
			  enum side side, FILE *out)
{
	fprintf(out, "IBRS %-7s  %10.5g%s, ", sides[side], round->value,
		metrics[measurement->metric].unit);
	if (isnan(round->exposed))
		fputs("exposed ?", out);
	else
		fprintf(out, "exposed %.0f%%", 100 * round->exposed);
}

void measurement_print_round(const struct measurement *measurement, enum side side, FILE *out)
{
	const struct round *round = &measurement->pairs[measurement->done].rounds[side];

	fprintf(out, "pair %2zu of %zu: ", measurement->done + 1, measurement->planned);
	print_figures(measurement, round, side, out);
	fputs(round_is_confirmed(round, side) ? "\n" :
						" (not confirmed, so the pair is left out)\n",
	      out);
}

void measurement_print(const struct measurement *measurement, const struct comparison *comparison,
		       FILE *out)
{
	const char *words = metrics[measurement->metric].words;

	fprintf(out, "CPU %d, the mean of %zu pairs of rounds:\n", measurement->cpu,
		comparison->pairs);
	for (enum side side = 0; side < NR_SIDES; side++) {
		fputs("  ", out);
		print_figures(measurement, &comparison->mean[side], side, out);
		fputc('\n', out);
	}

	if (comparison->found)
		fprintf(out, "The sibling's IBRS %s %s",
			comparison->change > 0 ? "raises" : "lowers", words);
	else
		fprintf(out, "Result: no difference found in %s", words);
	if (comparison->found && isfinite(comparison->change))
		fprintf(out, " by %.1f%%", 100 * fabs(comparison->change));
	if (isfinite(comparison->change))
		fprintf(out, " (%g%% confidence interval: %+.1f%% to %+.1f%%)", 100 * CONFIDENCE,
			100 * comparison->low, 100 * comparison->high);
	fputs(".\n", out);
}

static void put_sides(struct json_object *parent, const struct round rounds[NR_SIDES])
{
	for (enum side side = 0; side < NR_SIDES; side++) {
		struct json_object *object = must(json_object_new_object());

		json_put(object, "value", must(json_object_new_double(rounds[side].value)));
		json_put(object, "exposed", json_decimal(rounds[side].exposed, 4));
		json_put(object, "confirmed",
			 must(json_object_new_boolean(round_is_confirmed(&rounds[side], side))));
		json_put(parent, sides[side], object);
	}
}

void measurement_print_json(const struct measurement *measurement,
			    const struct comparison *comparison, FILE *out)
{
	struct json_object *top = must(json_object_new_object()), *rounds;

	json_put(top, "format", json_count(JSON_FORMAT));
	json_put(top, "cpu", json_count(measurement->cpu));
	json_put(top, "siblings", json_cpus(&measurement->siblings));
	json_put(top, "metric", json_text(metrics[measurement->metric].id));
	json_put(top, "pairs", json_count((double)comparison->pairs));
	put_sides(top, comparison->mean);
	json_put(top, "found", must(json_object_new_boolean(comparison->found)));
	json_put(top, "change", json_decimal(comparison->change, 5));
	json_put(top, "change_min", json_decimal(comparison->low, 5));
	json_put(top, "change_max", json_decimal(comparison->high, 5));
	json_put(top, "confidence", json_decimal(CONFIDENCE, 3));

	rounds = json_put_array(top, "rounds");
	for (size_t i = 0; i < measurement->done; i++)
		put_sides(json_append_object(rounds), measurement->pairs[i].rounds);
	json_print_line(top, out);
}
