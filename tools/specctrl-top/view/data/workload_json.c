// SPDX-License-Identifier: GPL-2.0-only
/* A workload in --json. Fields may be added, but never renamed or given a new meaning. */
#include <stdlib.h>

#include "lib/fail.h"
#include "model/tenant_parts.h"
#include "view/data/json.h"
#include "view/report/workload_text.h"

/* More than a CPU's figures have, as a thousand threads' are to add up. */
#define PLACES 6

/* Past so many, the threads and interrupts of a list are one entry, of the others. */
#define MAX_NAMED_PARTS 10

static const char *actor_kind_id(const struct actor *actor)
{
	static const char *const ids[NR_ACTOR_KINDS] = {
		[ACTOR_UNKNOWN] = "unknown",
		[ACTOR_OTHER] = "other",
		[ACTOR_THREAD] = "thread",
		[ACTOR_GUEST] = "guest",
		[ACTOR_IRQ] = "irq",
		[ACTOR_IDLE] = "idle",
		[ACTOR_IDLE_THREAD] = "thread",
		[ACTOR_CHILDREN] = "thread",
		[ACTOR_QUOTA] = "quota",
		[ACTOR_RT_BUDGET] = "rt-budget",
		[ACTOR_FAIR_SERVER] = "rt-budget",
		[ACTOR_POLL] = "poll",
		[ACTOR_OFFLINE] = "offline",
		[ACTOR_NONE] = "none",
	};

	return ids[actor->kind];
}

static struct json_object *text_or_null(const char *text)
{
	return json_text(*text ? text : NULL);
}

static struct json_object *seconds(uint64_t ns)
{
	return json_decimal((double)ns / NSEC_PER_SEC, PLACES);
}

static struct json_object *tenant_json(const struct tenant *tenant, int vcpu)
{
	struct json_object *object = must(json_object_new_object());

	json_put(object, "kind", json_text(tenant_kind_ids[tenant->kind]));
	json_put(object, "name", json_text(tenant->name));
	json_put(object, "container", text_or_null(tenant->container));
	if (vcpu != NO_VCPU)
		json_put(object, "vcpu", json_count(vcpu));
	return object;
}

struct json_object *workload_tenant_json(const struct actor *actor)
{
	return actor->tenant.kind ? tenant_json(&actor->tenant, actor_vcpu(actor)) : NULL;
}

static struct json_object *cpus_json(const struct thread_group *group)
{
	struct json_object *array = must(json_object_new_array());

	for (size_t i = 0; i < group->nr_cpus; i++)
		json_object_array_add(array, json_count(group->cpus[i]));
	return array;
}

static struct json_object *number_json(const struct report *report,
				       const struct thread_column *column, struct span number)
{
	double one = thread_number(report, column, number);

	return column->unit == UNIT_COUNT ? json_count(one) : json_decimal(one, PLACES);
}

/* Gives any column but a list of parts. */
static struct json_object *value_json(const struct report *report, const struct thread_group *group,
				      const struct thread_column *column)
{
	struct thread_value value = thread_value(report, group, column);

	if (!value.known)
		return NULL;
	switch (column->unit) {
	case UNIT_TEXT:
		return json_text(value.text);
	case UNIT_TENANT:
		return tenant_json(&group->actor->tenant,
				   group->nr_threads > 1 ? NO_VCPU : actor_vcpu(group->actor));
	case UNIT_CPUS:
		return cpus_json(group);
	default:
		return number_json(report, column, value.number);
	}
}

static void put_thread(struct json_object *object, const struct report *report,
		       const struct actor *actor, unsigned int sorts)
{
	for_each_thread_column(column, sorts)
		json_put(object, column->id,
			 value_json(report, &(struct thread_group){ actor }, column));
}

void workload_put_actor(struct json_object *object, const struct report *report,
			const struct actor *actor)
{
	static const char *const ibrs[] = { [UNKNOWN] = NULL, [NO] = "off", [YES] = "on" };
	struct json_object *thread = object;

	json_put(object, "kind", json_text(actor_kind_id(actor)));
	switch (actor->kind) {
	case ACTOR_FAIR_SERVER:
		thread = must(json_object_new_object());
		json_put(object, "fair_server", thread);
		put_thread(thread, report, actor, COLUMN_OF_NAME);
		break;
	case ACTOR_THREAD:
	case ACTOR_GUEST:
	case ACTOR_CHILDREN:
		put_thread(thread, report, actor, COLUMN_OF_NAME | COLUMN_OF_POLICY);
		if (*actor->name)
			json_put(object, actor->kind == ACTOR_CHILDREN ? "children" : "work",
				 json_text(actor->name));
		break;
	case ACTOR_IDLE_THREAD:
		json_put(object, "pid", json_count(0));
		json_put(object, "tid", json_count(0));
		json_put(object, "comm", json_text("swapper"));
		json_put(object, "cgroup", NULL);
		json_put(object, "tenant", NULL);
		break;
	case ACTOR_IRQ:
		json_put(object, "name", json_text(actor->name));
		json_put(object, "irq", actor->irq == NO_IRQ ? NULL : json_count(actor->irq));
		break;
	case ACTOR_IDLE:
	case ACTOR_POLL:
		json_put(object, "state", text_or_null(actor->name));
		json_put(object, "ibrs", json_text(ibrs[actor->ibrs]));
		break;
	case ACTOR_OFFLINE:
		json_put(object, "ibrs", json_text(ibrs[actor->ibrs]));
		break;
	case ACTOR_QUOTA:
		json_put(object, "cgroup", text_or_null(actor->cgroup));
		break;
	case ACTOR_OTHER:
		if (actor->tenant.kind)
			json_put(object, "tenant", tenant_json(&actor->tenant, NO_VCPU));
		break;
	default:
		break;
	}
}

static struct json_object *parts_json(const struct report *report,
				      const struct thread_column *column,
				      const struct actor_times *all)
{
	struct json_object *array = must(json_object_new_array());
	struct actor_times parts = parts_cut(all, MAX_NAMED_PARTS);
	struct actor spare;

	for_each_part(part, &parts) {
		struct json_object *object = json_append_object(array);

		workload_put_actor(object, report, part_actor(part, &spare));
		json_put(object, "share", number_json(report, column, part->ns));
	}
	free(parts.list);
	return array;
}

static void put_bound(struct json_object *object, const char *key, const struct report *report,
		      const struct thread_column *column, double ns)
{
	if (json_object_object_add(object, key, number_json(report, column, span_exactly(ns))))
		must(NULL);
}

void workload_put_columns(struct json_object *object, const struct report *report,
			  const struct thread_group *group, unsigned int sorts)
{
	for_each_thread_column(column, sorts) {
		struct thread_value value = thread_value(report, group, column);

		json_put(object, column->id,
			 value.known && value.parts ? parts_json(report, column, value.parts) :
						      value_json(report, group, column));
		if (!(column->flags & COLUMN_BOUNDED))
			continue;
		put_bound(object, say("%s_min", column->id), report, column,
			  value.known ? value.number.min : NAN);
		put_bound(object, say("%s_max", column->id), report, column,
			  value.known ? value.number.max : NAN);
	}
}

void workload_put_finding(struct json_object *object, const struct report *report,
			  const struct finding *finding)
{
	const struct contention *contention = &finding->contention;
	struct json_object *array = json_put_array(object, "tids");

	for (int i = 0; i < contention->nr_kept; i++)
		if (contention->threads[i]->actor->thread.tid)
			json_object_array_add(
				array, json_count(contention->threads[i]->actor->thread.tid));
	array = json_put_array(object, "neighbours");
	for (int i = 0; i < contention->nr_neighbours; i++)
		workload_put_actor(json_append_object(array), report, contention->neighbours[i]);
	json_put(object, "free_cpus", json_cpus(&contention->free));
}

static struct json_object *strip_json(const struct report *report, const struct stall_strip *strip)
{
	struct json_object *array = must(json_object_new_array());

	for_each_stall_part(part, strip) {
		struct json_object *object = json_append_object(array);

		workload_put_actor(object, report,
				   table_actor(&report->workload->time->times, part->actor));
		json_put(object, "seconds", seconds(part->ns));
	}
	return array;
}

static struct json_object *stalls_json(const struct report *report)
{
	const struct stall *stalls[MAX_STALLS_REPORTED];
	int count = workload_stalls(report->workload, stalls);
	struct json_object *array = must(json_object_new_array());

	for (int i = 0; i < count; i++) {
		const struct stall *stall = stalls[i];
		struct json_object *object = json_append_object(array);

		json_put(object, "at", stall->wall_ns ? seconds(stall->wall_ns) : NULL);
		json_put(object, "seconds", seconds(stall->ns));
		put_thread(object, report, &report->workload->time->times.actors[stall->who],
			   COLUMN_OF_NAME);
		json_put(object, "cpu", json_count(stall->cpu));
		json_put(object, "goes_on", must(json_object_new_boolean(stall->goes_on)));
		json_put(object, "behind", strip_json(report, &stall->behind));
		json_put(object, "beside", strip_json(report, &stall->sibling));
	}
	return array;
}

static void put_victims(struct json_object *top, const struct report *report)
{
	struct json_object *array = json_put_array(top, "victims");

	for (size_t i = 0; i < report->workload->nr_victims; i++) {
		const struct thread_group *process = &report->workload->processes.list[i];
		struct json_object *object = json_append_object(array);

		json_put(object, "comm", json_text(actor_process_name(process->actor)));
		workload_put_columns(object, report, process,
				     COLUMN_OF_PROCESS | COLUMN_OF_TIME | COLUMN_OF_PARTS);
	}
}

/* A group with no tenant goes by its cgroup. */
static void put_party(struct json_object *object, const struct actor *actor)
{
	struct tenant whole = actor_rest_of_tenant(actor).tenant;

	json_put(object, "tenant", whole.kind ? tenant_json(&whole, NO_VCPU) : NULL);
	json_put(object, "cgroup", whole.kind ? NULL : text_or_null(actor->cgroup));
}

static void put_tenants(struct json_object *top, const struct report *report)
{
	static const char *const states[] = {
		[THREAD_RUNNING] = "beside",
		[THREAD_INTERRUPTED] = "interrupts",
		[THREAD_RUNNABLE] = "behind",
	};
	const struct workload_report *workload = report->workload;
	struct json_object *array = json_put_array(top, "tenants"), *object;

	for (size_t i = 0; i < MIN(workload->tenants.count, MAX_THREADS_REPORTED); i++) {
		object = json_append_object(array);
		put_party(object, workload->tenants.list[i].actor);
		workload_put_columns(object, report, &workload->tenants.list[i], COLUMN_OF_TIME);
	}
	array = json_put_array(top, "hurts");
	for (const struct hurt *hurt = workload->hurts; hurt < workload->hurts + workload->nr_hurts;
	     hurt++) {
		struct json_object *culprit = must(json_object_new_object());

		object = json_append_object(array);
		put_party(object, hurt->victim->actor);
		json_put(object, "how", json_text(states[hurt->state]));
		json_put(object, "by", culprit);
		if (actor_is_of(hurt->culprit, THREAD_KINDS)) {
			json_put(culprit, "kind", json_text("tenant"));
			put_party(culprit, hurt->culprit);
		} else {
			workload_put_actor(culprit, report, hurt->culprit);
		}
		json_put(object, "share", number_json(report, thread_column_find("ran"), hurt->ns));
	}
}

void workload_put_json(struct json_object *top, const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const struct thread_column *ran = thread_column_find("ran");
	struct json_object *object = must(json_object_new_object()), *threads;

	json_put(top, "neighbours", json_text(neighbours_name(workload->noisy)));
	json_put(top, "workload", object);
	json_put(object, "name", json_text(workload->time->name));
	json_put(object, "summary", json_text(workload_text(report)));
	json_put(object, "threads", json_count((double)workload->nr_threads));
	json_put(object, "steal",
		 report->machine->guest == YES ?
			 number_json(report, ran, span_exactly(workload->steal_ns)) :
			 NULL);
	json_put(object, "neighbours_in_sight",
		 json_text(neighbours_name(workload->noisy_in_sight)));
	json_put(object, "core_promise",
		 report->machine->guest == YES ?
			 json_text(core_promise_ids[report->machine->core_promise]) :
			 NULL);
	json_put(object, "lock_timeouts",
		 workload->time->has_stalls ? json_count((double)workload->time->lock_timeouts) :
					      NULL);
	json_put(object, "other", number_json(report, ran, workload->other_ns));
	workload_put_columns(object, report, workload->all, COLUMN_OF_TIME | COLUMN_OF_PARTS);

	threads = json_put_array(top, "threads");
	for (size_t i = 0; i < workload->nr_reported; i++) {
		object = must(json_object_new_object());
		workload_put_columns(object, report, &workload->threads.list[i], COLUMN_OF_ANY);
		json_object_array_add(threads, object);
	}
	json_put(top, "stalls", workload->time->has_stalls ? stalls_json(report) : NULL);
	put_victims(top, report);
	put_tenants(top, report);
}
