// SPDX-License-Identifier: GPL-2.0-only
/* A measurement, for programs. */
#include "lib/fail.h"
#include "lib/json.h"
#include "view/data/json.h"
#include "view/text/measurement.h"
#include "view/words/say.h"

#define SHARE_PLACES  4
#define CHANGE_PLACES 5

static struct json_object *json_share(struct span share)
{
	return json_decimal(share.max - share.min <= SAME_SHARE ? (share.min + share.max) / 2 : NAN,
			    SHARE_PLACES);
}

static struct json_object *json_answer(enum answer yes)
{
	return yes ? must(json_object_new_boolean(yes == YES)) : NULL;
}

static void put_arms(struct json_object *parent, const struct round rounds[NR_ARMS])
{
	static const char *const ids[NR_ARMS] = { "held", "cleared" };

	for (enum arm arm = 0; arm < NR_ARMS; arm++) {
		struct json_object *object = must(json_object_new_object());
		const struct round *round = &rounds[arm];

		json_put(object, "value", must(json_object_new_double(round->value)));
		json_put(object, "exposed", json_share(round->exposed));
		json_put(object, "exposed_min", json_decimal(round->exposed.min, SHARE_PLACES));
		json_put(object, "exposed_max", json_decimal(round->exposed.max, SHARE_PLACES));
		json_put(object, "sibling_busy", json_share(round->beside_busy));
		json_put(object, "sibling_polling", json_share(round->beside_polling));
		json_put(object, "confirmed", json_answer(round->confirmed));
		json_put(parent, ids[arm], object);
	}
}

void measurement_print_json(const struct measurement *measurement, FILE *out)
{
	struct json_object *top = must(json_object_new_object()), *rounds;
	const struct comparison *result = &measurement->result;

	json_put(top, "format", json_count(JSON_FORMAT));
	json_put(top, "vary", json_text(vary_ids[measurement->vary]));
	json_put(top, "cpu", json_count(cpuset_first(&measurement->cpus)));
	json_put(top, "cpus", json_cpus(&measurement->cpus));
	json_put(top, "siblings", json_cpus(&measurement->siblings));
	json_put(top, "metric", json_text(measurement_metric_id(measurement)));
	json_put(top, "pairs", json_count((double)result->pairs));
	put_arms(top, result->mean);
	json_put(top, "outcome", json_text(measurement_outcome_id(measurement)));
	json_put(top, "found", json_answer(answer(result->outcome == COMPARISON_DIFFERENCE)));
	json_put(top, "change", json_decimal(result->change, CHANGE_PLACES));
	json_put(top, "change_min", json_decimal(result->low, CHANGE_PLACES));
	json_put(top, "change_max", json_decimal(result->high, CHANGE_PLACES));
	json_put(top, "confidence", json_decimal(result->never_varied ? NAN : CONFIDENCE, 3));
	json_put(top, "pairs_needed", json_decimal(result->pairs_needed, 0));
	json_put(top, "summary", json_text(measurement_text(measurement)));

	rounds = json_put_array(top, "rounds");
	for (size_t i = 0; i < measurement->done; i++)
		put_arms(json_append_object(rounds), measurement->pairs[i].rounds);
	json_print_line(top, out);
	say_forget();
}
