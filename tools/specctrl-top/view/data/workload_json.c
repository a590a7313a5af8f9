// SPDX-License-Identifier: GPL-2.0-only
/* A workload in --json. Fields may be added, but never renamed or given a new meaning. */
#include "lib/fail.h"
#include "view/data/json.h"
#include "view/report/workload_text.h"

/* More than a CPU's figures have, as a thousand threads' are to add up. */
#define PLACES 6

/* Without the tracer, a running time is given if its bounds are within this share of each other. */
#define NARROW 0.05

static const char *const kinds[NR_ACTOR_KINDS] = {
	[ACTOR_UNKNOWN] = "unknown", [ACTOR_OTHER] = "other",
	[ACTOR_THREAD] = "thread",   [ACTOR_GUEST] = "guest",
	[ACTOR_IRQ] = "irq",	     [ACTOR_IDLE] = "idle",
	[ACTOR_POLL] = "poll",	     [ACTOR_IDLE_THREAD] = "thread",
	[ACTOR_OFFLINE] = "offline", [ACTOR_NONE] = "none",
};

static struct json_object *share_within(const struct report *report, struct span ns, double width)
{
	struct span share = account_shares(&report->account, ns);

	return json_decimal(share.max - share.min <= width ? (share.min + share.max) / 2 : NAN,
			    PLACES);
}

static void put_bounded(struct json_object *object, const struct report *report,
			const char *const keys[3], struct span ns, double width)
{
	json_put(object, keys[0], share_within(report, ns, width));
	json_put(object, keys[1], share_within(report, span_exactly(ns.min), 0));
	json_put(object, keys[2], share_within(report, span_exactly(ns.max), 0));
}

#define BOUNDED(key) ((const char *const[]){ key, key "_min", key "_max" })

static void put_thread_name(struct json_object *object, const struct actor *actor)
{
	json_put(object, "pid", actor->thread.pid ? json_count(actor->thread.pid) : NULL);
	json_put(object, "tid", actor->thread.tid ? json_count(actor->thread.tid) : NULL);
	json_put(object, "comm", json_text(actor->thread.comm));
	json_put(object, "cgroup", json_text(*actor->cgroup ? actor->cgroup : NULL));
}

static void put_actor(struct json_object *object, const struct actor *actor)
{
	static const char *const ibrs[] = { [UNKNOWN] = NULL, [NO] = "off", [YES] = "on" };

	json_put(object, "kind", json_text(kinds[actor->kind]));
	switch (actor->kind) {
	case ACTOR_THREAD:
	case ACTOR_GUEST:
		put_thread_name(object, actor);
		break;
	case ACTOR_IDLE_THREAD:
		json_put(object, "pid", json_count(0));
		json_put(object, "tid", json_count(0));
		json_put(object, "comm", json_text("swapper"));
		json_put(object, "cgroup", NULL);
		break;
	case ACTOR_IRQ:
		json_put(object, "name", json_text(actor->name));
		json_put(object, "irq", actor->irq == NO_IRQ ? NULL : json_count(actor->irq));
		break;
	case ACTOR_IDLE:
	case ACTOR_POLL:
		json_put(object, "state", json_text(actor->name));
		json_put(object, "ibrs", json_text(ibrs[actor->ibrs]));
		break;
	case ACTOR_OFFLINE:
		json_put(object, "ibrs", json_text(ibrs[actor->ibrs]));
		break;
	default:
		break;
	}
}

static struct json_object *parts(const struct report *report, const struct actor_times *parts)
{
	struct json_object *array = must(json_object_new_array());

	for (size_t i = 0; i < parts->count; i++) {
		struct json_object *object = json_append_object(array);

		put_actor(object, parts->list[i].actor);
		json_put(object, "share", share_within(report, parts->list[i].ns, NARROW));
	}
	return array;
}

void workload_put_sums(struct json_object *object, const struct report *report,
		       const struct sums *sums)
{
	const struct workload_time *time = report->workload->time;
	const struct span *ns = sums->ns;

	put_bounded(object, report, BOUNDED("ran"), ns[FIGURE_RAN], NARROW);
	json_put(object, "waited",
		 time->waits_unknown ? NULL : share_within(report, ns[FIGURE_WAITED], 0));
	json_put(object, "throttled",
		 time->throttling_unknown ? NULL : share_within(report, ns[FIGURE_THROTTLED], 0));
	json_put(object, "longest_wait",
		 time->untraced ? NULL :
				  json_decimal(ns[FIGURE_LONGEST_WAIT].max / NSEC_PER_SEC, PLACES));
	put_bounded(object, report, BOUNDED("shared"), ns[FIGURE_SHARED], 0);
	put_bounded(object, report, BOUNDED("exposed"), ns[FIGURE_EXPOSED], 0);
}

static void put_times(struct json_object *object, const struct report *report,
		      const struct thread_report *thread)
{
	workload_put_sums(object, report, &thread->sums);
	json_put(object, "beside", parts(report, &thread->beside));
	json_put(object, "interrupts",
		 report->workload->time->untraced ? NULL : parts(report, &thread->interrupts));
}

void workload_put_finding(struct json_object *object, const struct finding *finding)
{
	const struct contention *contention = &finding->contention;
	struct json_object *array = json_put_array(object, "tids");

	for (int i = 0; i < contention->nr_kept; i++)
		if (contention->threads[i]->actor->thread.tid)
			json_object_array_add(
				array, json_count(contention->threads[i]->actor->thread.tid));
	array = json_put_array(object, "neighbours");
	for (int i = 0; i < contention->nr_neighbours; i++)
		put_actor(json_append_object(array), contention->neighbours[i]);
	json_put(object, "free_cpus", json_cpus(&contention->free));
}

void workload_put_json(struct json_object *top, const struct report *report)
{
	const struct workload_report *workload = report->workload;
	struct json_object *object = must(json_object_new_object()), *threads;

	json_put(top, "neighbours", json_text(neighbours_name(workload->noisy)));
	json_put(top, "workload", object);
	json_put(object, "name", json_text(workload->time->name));
	json_put(object, "summary", json_text(workload_text(report)));
	json_put(object, "threads", json_count((double)workload->nr_threads));
	json_put(object, "steal",
		 report->machine->guest == YES ?
			 share_within(report, span_exactly(workload->steal_ns), 0) :
			 NULL);
	json_put(object, "other", share_within(report, workload->other_ns, NARROW));
	put_times(object, report, &workload->all);

	threads = json_put_array(top, "threads");
	for (size_t i = 0; i < workload->nr_reported; i++) {
		const struct thread_report *thread = &workload->threads[i];
		struct json_object *cpus;

		object = json_append_object(threads);
		put_thread_name(object, thread->actor);
		if (!thread->nr_cpus && thread->sums.ns[FIGURE_RAN].max) {
			json_put(object, "cpus", NULL);
		} else {
			cpus = json_put_array(object, "cpus");
			for (size_t j = 0; j < thread->nr_cpus; j++)
				json_object_array_add(cpus, json_count(thread->cpus[j]));
		}
		put_times(object, report, thread);
	}
}
