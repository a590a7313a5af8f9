// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/follower.h"

#include <stdlib.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/census_times.h"
#include "probe/live/survey.h"
#include "probe/live/thread_tracer.h"

/* Beside the tracer, /proc only tells of sleepers and affinities. It gets one part in so many. */
#define CENSUS_DUTY 40

struct follower {
	struct root *root;
	char name[sizeof(((struct workload_time *)0)->name)];
	struct census_rules rules;
	struct census census;
	uint64_t next_census_ns;
	uint64_t sampled_ns; /* the time of the last sample */
	struct survey survey;
	struct thread_tracer *tracer;
	enum untraced untraced;
};

static void read_selectors(struct follower *follower, const struct workload_selectors *selectors,
			   int command)
{
	struct thread_selection *selection = &follower->rules.selection;

	if (selectors->nr_comms > MAX_SELECTED_NAMES || selectors->nr_cgroups > MAX_SELECTED_NAMES)
		fail(EX_USAGE, "--comm and --cgroup may each be given %d times at most",
		     MAX_SELECTED_NAMES);
	selection->everything = selectors->threads && !command;
	selection->by_marks = selectors->nr_pids || selectors->nr_tids ||
			      (selectors->threads && command);
	selection->nr_comms = selectors->nr_comms;
	selection->nr_cgroups = selectors->nr_cgroups;

	for (size_t i = 0; i < selectors->nr_comms; i++)
		memcpy(selection->comms[i], selectors->comms[i],
		       strnlen(selectors->comms[i], COMM_SIZE - 1));
	for (size_t i = 0; i < selectors->nr_cgroups; i++) {
		struct cgroup cgroup = cgroups_find(follower->root, selectors->cgroups[i]);

		selection->cgroups[i] = cgroup.id;
		follower->rules.cgroup_paths[i] = cgroup.path;
	}
	selectors_name(selectors, follower->name, sizeof(follower->name));
}

static int process_of(struct root *root, const char *option, int id, const char *noun)
{
	int pid = id > 0 && id < NR_MARKS ? task_process_of(root, id) : 0;

	if (pid <= 0 || pid >= NR_MARKS)
		fail(EX_USAGE, "%s %d: there is no such %s", option, id, noun);
	return pid;
}

/* Returns NR_MARKS of them, of which only the pages that are used take memory. */
static uint8_t *mark_selected(struct root *root, const struct workload_selectors *selectors,
			      int command)
{
	uint8_t *marks = must_calloc(NR_MARKS, 1);

	for (size_t i = 0; i < selectors->nr_pids; i++)
		marks[process_of(root, "-p", selectors->pids[i], "process")] |= MARK_PROCESS;
	for (size_t i = 0; i < selectors->nr_tids; i++) {
		process_of(root, "--tid", selectors->tids[i], "thread");
		marks[selectors->tids[i]] |= MARK_THREAD;
	}
	if (selectors->threads && command)
		marks[command] |= MARK_PROCESS;
	return marks;
}

static void take_census(struct follower *follower, const struct machine *machine)
{
	uint64_t start = clock_now();

	census_free(&follower->census);
	census_take(&follower->census, &follower->rules, follower->root, machine);
	follower->next_census_ns = start + (clock_now() - start) * CENSUS_DUTY;
}

struct follower *follower_new(const struct workload_selectors *selectors, int command,
			      const struct machine *machine)
{
	struct follower *follower = must_calloc(1, sizeof(*follower));
	struct census_rules *rules = &follower->rules;

	/* Ids are those of our own pid namespace, whatever --root says. */
	follower->root = root_open(NULL);
	read_selectors(follower, selectors, command);
	rules->marks = mark_selected(follower->root, selectors, command);
	if (!rules->selection.everything)
		take_census(follower, machine);
	return follower;
}

void follower_start(struct follower *follower)
{
	struct census_rules *rules = &follower->rules;
	uint8_t *marks;

	follower->tracer = thread_tracer_start(follower->root, &rules->selection,
					       &follower->untraced);
	rules->wants_schedules = !follower->tracer;
	if (!follower->tracer)
		return;

	marks = thread_tracer_marks(follower->tracer);
	for (int id = 0; rules->selection.by_marks && id < NR_MARKS; id++)
		if (rules->marks[id])
			marks[id] = rules->marks[id];
	free(rules->marks);
	rules->marks = marks;
	/* The first sample looks for descendants that were born before the tracer could see it. */
	follower->next_census_ns = 0;
}

void follower_stop(struct follower *follower)
{
	if (!follower)
		return;
	if (!follower->tracer)
		free(follower->rules.marks);
	thread_tracer_stop(follower->tracer);
	for_each_entry(path, follower->rules.cgroup_paths)
		free(*path);
	census_free(&follower->census);
	survey_free(&follower->survey);
	root_close(follower->root);
	free(follower);
}

void follower_cpus(const struct follower *follower, struct cpuset *cpus)
{
	*cpus = follower->census.pinned;
	for (size_t i = 0; i < follower->census.nr_members; i++)
		if (follower->census.members[i].task.runnable)
			cpuset_add(cpus, follower->census.members[i].task.cpu);
}

/* A CPU that has been ejected is in no sample, so its time is kept as that of any CPU. */
static void forget_absent_cpus(struct thread_times *times, const struct cpuset *present)
{
	size_t kept = 0;

	for_each_thread_row(row, times) {
		struct thread_row copy = *row;

		if (!cpuset_has(present, copy.cpu)) {
			if (copy.measure == MEASURE_INTERRUPTED)
				continue;
			if (copy.measure == MEASURE_BESIDE)
				copy.measure = MEASURE_RAN;
			copy.cpu = ANY_CPU;
			copy.actor = NO_ACTOR;
		}
		times->rows[kept++] = copy;
	}
	times->nr_rows = kept;
}

static void sample_traced(struct follower *follower, const struct kernel_state *kernel,
			  struct sample *sample)
{
	struct thread_times *times = &sample->workload->times, traced;
	const struct census *census = &follower->census;

	thread_tracer_watch(follower->tracer, kernel, sample);
	if (!follower->rules.selection.everything && clock_now() >= follower->next_census_ns)
		take_census(follower, &sample->machine);

	/* The census may be an old one, so the tracer's names come after its own. */
	traced = *times;
	*times = (struct thread_times){};
	for (size_t i = 0; i < census->nr_members; i++) {
		const struct member *member = &census->members[i];

		if (cpuset_has(&sample->machine.present, member->task.cpu))
			times_add_row(times, (struct thread_row){ census_add_actor(times, member),
								  member->task.cpu, MEASURE_RAN,
								  NO_ACTOR });
	}
	forget_absent_cpus(&traced, &sample->machine.present);
	times_add(times, &traced);
	times_free(&traced);
}

/* With no tracer to see a birth, the mark of a thread that has ended would pass to a stranger. */
static void unmark_the_dead(struct follower *follower, const struct census *before)
{
	for (size_t i = 0; i < before->nr_members; i++) {
		const struct task *task = &before->members[i].task;

		if (task->thread.tid < NR_MARKS && !census_member(&follower->census, task) &&
		    !task_process_of(follower->root, task->thread.tid))
			follower->rules.marks[task->thread.tid] = 0;
	}
}

static void sample_untraced(struct follower *follower, struct sample *sample)
{
	struct census before = follower->census;

	census_take(&follower->census, &follower->rules, follower->root, &sample->machine);
	census_times(sample->workload, &before, &follower->census, &sample->machine,
		     (double)(sample->time_ns - (follower->sampled_ns ?: sample->time_ns)));
	follower->sampled_ns = sample->time_ns;
	unmark_the_dead(follower, &before);
	census_free(&before);
	sample->workload->throttling_unknown = true;
	times_tidy(&sample->workload->times);
}

void follower_cut(struct follower *follower, struct sample *sample)
{
	sample->workload = must_calloc(1, sizeof(*sample->workload));
	text_set(sample->workload->name, follower->name);
	sample->workload->is_everything = follower->rules.selection.everything;
	sample->workload->untraced = follower->untraced;
	if (follower->tracer)
		thread_tracer_cut(follower->tracer, sample->workload);
}

void follower_sample(struct follower *follower, const struct kernel_state *kernel,
		     struct sample *sample)
{
	if (follower->tracer)
		sample_traced(follower, kernel, sample);
	else
		sample_untraced(follower, sample);
	sample->workload->nr_threads = follower->census.nr_threads;
	sample->workload->pinned = follower->census.pinned;
	survey_take(&follower->survey, follower->root, sample);
}
