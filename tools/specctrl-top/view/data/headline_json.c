// SPDX-License-Identifier: GPL-2.0-only
/* A report's headline, for programs: its "answer". */
#include "lib/fail.h"
#include "view/data/json.h"
#include "view/report/headline_text.h"

static struct json_object *index_of(const struct report *report, const struct finding *finding)
{
	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i] == finding)
			return json_count((double)i);
	return NULL;
}

static struct json_object *actor_json(const struct report *report, const struct actor *actor)
{
	struct json_object *object;

	if (!actor)
		return NULL;
	object = must(json_object_new_object());
	workload_put_actor(object, report, actor);
	return object;
}

static struct json_object *victim_json(const struct report *report)
{
	const struct headline *headline = &report->headline;
	struct json_object *object;

	if (headline->actor || !headline->victim.tid)
		return actor_json(report, headline->actor);
	object = must(json_object_new_object());
	json_put(object, "kind", json_text("thread"));
	json_put(object, "pid", json_count(headline->victim.pid));
	json_put(object, "tid", json_count(headline->victim.tid));
	json_put(object, "comm", json_text(headline->victim.comm));
	json_put(object, "tenant", NULL);
	return object;
}

static struct json_object *time_json(const struct course *course, struct moment moment)
{
	return course->nr_episodes && moment.wall_ns ?
		       json_decimal((double)moment.wall_ns / NSEC_PER_SEC, 3) :
		       NULL;
}

void headline_put_json(struct json_object *top, const struct report *report)
{
	static const char *const states[] = {
		[COURSE_OVER] = "over",
		[COURSE_PAUSED] = "paused",
		[COURSE_RECURS] = "recurs",
		[COURSE_GOES_ON] = "goes-on",
	};
	const struct headline *headline = &report->headline;
	const struct course *course = &headline->course;
	struct json_object *object = must(json_object_new_object());

	json_put(object, "topic", json_text(headline->topic == TOPIC_IBRS ? "ibrs" : "neighbours"));
	json_put(object, "title", json_text(headline_title(report)));
	json_put(object, "text", json_text(topic_text(report, headline->topic).text));
	json_put(object, "finding", index_of(report, headline->finding));
	json_put(object, "cpu", headline->cpu < 0 ? NULL : json_count(headline->cpu));
	json_put(object, "victim", victim_json(report));
	json_put(object, "culprit", actor_json(report, headline->culprit));
	json_put(object, "course", json_text(states[course->state]));
	json_put(object, "episodes", course->nr_episodes ? json_count(course->nr_episodes) : NULL);
	json_put(object, "from", time_json(course, course->from));
	json_put(object, "to", time_json(course, course->to));
	json_put(object, "to_fix", index_of(report, headline->to_fix));
	json_put(top, "answer", object);
}
