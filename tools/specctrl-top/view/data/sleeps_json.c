// SPDX-License-Identifier: GPL-2.0-only
/* "sleeps" in JSON. Fields may be added, but never renamed or given a new meaning. */
#include "lib/fail.h"
#include "view/data/json.h"
#include "view/words/sleeps_text.h"

#define SECONDS_PLACES 6

static struct json_object *count_if(bool known, double count)
{
	return json_count(known ? count : NAN);
}

static void put_sum(struct json_object *object, struct sleep_sum sum)
{
	json_put(object, "count", json_count((double)sum.count));
	json_put(object, "seconds", json_decimal((double)sum.ns / NSEC_PER_SEC, SECONDS_PLACES));
}

static struct json_object *sum_if(bool known, struct sleep_sum sum)
{
	struct json_object *object = known ? must(json_object_new_object()) : NULL;

	if (object)
		put_sum(object, sum);
	return object;
}

static void put_waker(struct json_object *object, const struct waker_count *counted, bool judged)
{
	const struct waker *waker = &counted->waker;

	json_put(object, "kind", json_text(waker_kinds[waker->kind]));
	json_put(object, "name", json_text(*waker->name ? waker->name : NULL));
	json_put(object, "irq", count_if(waker->irq != NO_IRQ, waker->irq));
	json_put(object, "pid", count_if(waker->thread.pid, waker->thread.pid));
	json_put(object, "tid", count_if(waker->thread.tid, waker->thread.tid));
	json_put(object, "comm", json_text(*waker->thread.comm ? waker->thread.comm : NULL));
	json_put(object, "count", json_count((double)counted->count));
	json_put(object, "too_short", count_if(judged, (double)counted->too_short));
}

static void put_cpu(struct json_object *object, const struct report *report,
		    const struct cpu_sleeps *sleeps)
{
	bool judged = sleeps->target >= 0;
	struct json_object *array;

	json_put(object, "cpu", json_count(sleeps->cpu));
	json_put(object, "text", json_text(sleeps_text(report, sleeps)));
	json_put(object, "target",
		 json_text(judged ? report->machine->states[sleeps->target].name : NULL));
	json_put(object, "target_us", count_if(judged, (double)sleeps->target_us));
	json_put(object, "target_clears_ibrs",
		 judged ? must(json_object_new_boolean(sleeps->target_clears)) : NULL);
	put_sum(object, sleeps->all);
	json_put(object, "too_short", sum_if(judged, sleeps->too_short));
	json_put(object, "shallow", sum_if(judged, sleeps->shallow));

	array = json_put_array(object, "bins");
	for (int i = 0; i < sleeps->nr_bins; i++) {
		const struct sleep_bin *bin = &sleeps->bins[i];
		struct json_object *entry = json_append_object(array);

		json_put(entry, "from_us", json_count((double)bin->from_us));
		json_put(entry, "to_us", count_if(bin->to_us, (double)bin->to_us));
		put_sum(entry, bin->sum);
	}
	array = json_put_array(object, "wakers");
	for (int i = 0; i < sleeps->nr_wakers; i++)
		put_waker(json_append_object(array), &sleeps->wakers[i], judged);
}

void sleeps_put_json(struct json_object *top, const struct report *report)
{
	const struct sleep_report *all = report->sleeps;
	struct json_object *array;

	if (!all)
		return;
	if (all->untraced) {
		json_put(top, "sleeps", NULL);
		return;
	}
	array = json_put_array(top, "sleeps");
	for (int i = 0; i < all->nr_cpus; i++)
		put_cpu(json_append_object(array), report, &all->cpus[i]);
}
