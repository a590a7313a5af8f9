// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/workload_sampler.h"

#include <stdlib.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "model/near_names.h"
#include "model/thread_folding.h"
#include "probe/live/proc_scan_times.h"
#include "probe/live/placement_choice.h"
#include "probe/live/program.h"
#include "probe/live/refusal.h"
#include "probe/live/thread_tracer.h"
#include "probe/live/hierarchy.h"

/* Beside the tracer, /proc only tells of sleepers and affinities. It gets one part in so many. */
#define SCAN_DUTY 40

struct workload_sampler {
	struct root *root;
	char name[sizeof(((struct workload_time *)0)->name)];
	struct proc_scan_rules rules;
	struct proc_scan scan;
	uint64_t next_scan_ns;
	uint64_t sampled_ns; /* the time of the last sample */
	struct placement_choice choice;
	struct cgroups cgroups;
	struct thread_tracer *tracer;
	enum untraced untraced;
	char refusal[REFUSAL_SIZE];
	uint64_t stall_ns;
	bool has_near_names;
	char near_names[sizeof(((struct workload_time *)0)->near_names)];
};

static void read_selectors(struct workload_sampler *sampler,
			   const struct workload_selectors *selectors, int command)
{
	struct thread_selection *selection = &sampler->rules.selection;

	if (selectors->nr_comms > MAX_SELECTED_NAMES)
		fail(EX_USAGE, "--comm may be given %d times at most", MAX_SELECTED_NAMES);
	selection->everything = selectors->threads && !command;
	selection->by_marks = selectors->nr_pids || selectors->nr_tids ||
			      (selectors->threads && command);
	selection->nr_comms = selectors->nr_comms;
	selection->by_cgroups = selectors->nr_cgroups > 0;

	for (size_t i = 0; i < selectors->nr_comms; i++)
		memcpy(selection->comms[i], selectors->comms[i],
		       strnlen(selectors->comms[i], COMM_SIZE - 1));
	for (enum hierarchy_id id = 0; id < NR_HIERARCHIES; id++)
		selection->hierarchies[id] = cgroups_has_tree(&sampler->cgroups, id) ?
						     hierarchies_of(sampler->root)[id].number :
						     NO_HIERARCHY;
	cgroups_check_selectors(&sampler->cgroups, selectors);
	selectors_name(selectors, sampler->name, sizeof(sampler->name));
}

static int process_of(struct root *root, const char *option, int id, const char *noun)
{
	int pid = id > 0 && id < NR_MARKS ? task_process_of(root, id) : 0;

	if (pid <= 0 || pid >= NR_MARKS)
		fail(EX_USAGE, "%s %d: there is no such %s", option, id, noun);
	return pid;
}

/* Returns an array of NR_MARKS marks. Only the pages that are written take memory. */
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

static void scan_proc(struct workload_sampler *sampler, const struct machine *machine)
{
	uint64_t start = clock_now();

	proc_scan_free(&sampler->scan);
	proc_scan_take(&sampler->scan, &sampler->rules, sampler->root, machine);
	sampler->next_scan_ns = start + (clock_now() - start) * SCAN_DUTY;
}

struct workload_sampler *workload_sampler_new(struct root *root,
					      const struct workload_selectors *selectors,
					      int command, const struct machine *machine,
					      uint64_t stall_ns)
{
	struct workload_sampler *sampler = must_calloc(1, sizeof(*sampler));
	struct proc_scan_rules *rules = &sampler->rules;

	if (!root_own_pid(root))
		fail(EX_USAGE,
		     "%s/proc is of a pid namespace that we are not in, so its threads cannot be "
		     "followed; run the tool on the host, or in that namespace",
		     root_name(root));
	sampler->root = root;
	sampler->stall_ns = stall_ns;
	cgroups_init(&sampler->cgroups, root);
	rules->cgroups = &sampler->cgroups;
	rules->selectors = selectors;
	read_selectors(sampler, selectors, command);
	rules->marks = mark_selected(sampler->root, selectors, command);
	if (!rules->selection.everything)
		scan_proc(sampler, machine);
	return sampler;
}

void workload_sampler_start(struct workload_sampler *sampler, int idle_map)
{
	struct proc_scan_rules *rules = &sampler->rules;
	uint8_t *marks;
	int err;

	sampler->tracer = thread_tracer_start(&sampler->cgroups, rules->selectors,
					      &rules->selection, sampler->stall_ns, idle_map, &err);
	rules->wants_schedules = !sampler->tracer;
	if (!sampler->tracer) {
		sampler->untraced = program_why_not(err);
		text_set(sampler->refusal, refusal_text(err));
		return;
	}

	marks = thread_tracer_marks(sampler->tracer);
	for (int id = 0; rules->selection.by_marks && id < NR_MARKS; id++)
		if (rules->marks[id])
			marks[id] = rules->marks[id];
	free(rules->marks);
	rules->marks = marks;
	/* The first sample looks for descendants that were born before the tracer could see it. */
	sampler->next_scan_ns = 0;
}

void workload_sampler_stop(struct workload_sampler *sampler)
{
	if (!sampler)
		return;
	if (!sampler->tracer)
		free(sampler->rules.marks);
	thread_tracer_stop(sampler->tracer);
	proc_scan_free(&sampler->scan);
	placement_choice_free(&sampler->choice);
	cgroups_free(&sampler->cgroups);
	free(sampler);
}

void workload_sampler_cpus(const struct workload_sampler *sampler, struct cpuset *cpus)
{
	*cpus = sampler->scan.pinned;
	for (size_t i = 0; i < sampler->scan.nr_members; i++)
		if (sampler->scan.members[i].task.runnable)
			cpuset_add(cpus, sampler->scan.members[i].task.cpu);
}

static void name_tenant(struct workload_sampler *sampler, struct actor *actor)
{
	if (*actor->cgroup)
		actor->tenant = tenant_names_find(&sampler->cgroups.names, actor->cgroup)->tenant;
}

/* Names come first, so that threads for which there is no room are still counted by tenant. */
static void name_and_cap(struct workload_sampler *sampler, struct thread_table *table)
{
	for (size_t i = 0; i < table->nr_actors; i++)
		name_tenant(sampler, &table->actors[i]);
	merge_and_cap(table);
}

static void sample_traced(struct workload_sampler *sampler, const struct kernel_state *kernel,
			  struct sample *sample)
{
	struct thread_table *times = &sample->workload->times, traced;
	const struct proc_scan *scan = &sampler->scan;

	thread_tracer_select_cgroups(sampler->tracer);
	thread_tracer_set_cpus(sampler->tracer, kernel, sample);
	if (!sampler->rules.selection.everything && clock_now() >= sampler->next_scan_ns)
		scan_proc(sampler, &sample->machine);

	/* The scan may be an old one, so the tracer's names come after its own. */
	traced = *times;
	*times = (struct thread_table){};
	for (size_t i = 0; i < scan->nr_members; i++) {
		const struct scanned_thread *member = &scan->members[i];

		if (cpuset_has(&sample->machine.present, member->task.cpu))
			table_add_row(times, (struct thread_row){
						     proc_scan_add_actor(times, member),
						     THREAD_RUNNING, NO_ACTOR, member->task.cpu });
	}
	table_append(times, &traced);
	name_and_cap(sampler, times);
	table_free(&traced);
}

/* With no tracer to see a birth, the mark of a thread that has ended would pass to a stranger. */
static void unmark_the_dead(struct workload_sampler *sampler, const struct proc_scan *before)
{
	for (size_t i = 0; i < before->nr_members; i++) {
		const struct task *task = &before->members[i].task;

		if (task->thread.tid < NR_MARKS && !proc_scan_thread(&sampler->scan, task) &&
		    !task_process_of(sampler->root, task->thread.tid))
			sampler->rules.marks[task->thread.tid] = 0;
	}
}

static void sample_untraced(struct workload_sampler *sampler, struct sample *sample)
{
	struct proc_scan before = sampler->scan;

	proc_scan_take(&sampler->scan, &sampler->rules, sampler->root, &sample->machine);
	proc_scan_times(sample->workload, &before, &sampler->scan, &sample->machine,
			(double)(sample->time_ns - (sampler->sampled_ns ?: sample->time_ns)));
	sampler->sampled_ns = sample->time_ns;
	unmark_the_dead(sampler, &before);
	proc_scan_free(&before);
	sample->workload->throttling_unknown = true;
	name_and_cap(sampler, &sample->workload->times);
}

void workload_sampler_end_interval(struct workload_sampler *sampler, struct sample *sample)
{
	cgroups_begin(&sampler->cgroups);
	sample->workload = must_calloc(1, sizeof(*sample->workload));
	text_set(sample->workload->name, sampler->name);
	sample->workload->is_everything = sampler->rules.selection.everything;
	sample->workload->untraced = sampler->untraced;
	text_set(sample->workload->refusal, sampler->refusal);
	if (sampler->tracer)
		thread_tracer_read(sampler->tracer, sample);
}

/* This reads every process, so it is done once. */
static void find_near_names(struct workload_sampler *sampler, struct workload_time *workload)
{
	struct id_list pids = {};
	struct task task;

	if (!sampler->has_near_names)
		task_list(&pids, sampler->root, 0);
	for (size_t i = 0; i < pids.count; i++)
		if (task_read_process(&task, sampler->root, pids.ids[i]))
			near_names_consider(workload, sampler->rules.selectors, task.thread.comm);
	free(pids.ids);
	if (sampler->has_near_names)
		text_set(workload->near_names, sampler->near_names);
	text_set(sampler->near_names, workload->near_names);
	sampler->has_near_names = true;
}

void workload_sampler_read(struct workload_sampler *sampler, const struct kernel_state *kernel,
			   struct sample *sample)
{
	struct placements *placements = &sample->workload->placements;

	if (sampler->tracer)
		sample_traced(sampler, kernel, sample);
	else
		sample_untraced(sampler, sample);
	sample->workload->nr_threads = sampler->scan.nr_threads;
	sample->workload->pinned = sampler->scan.pinned;
	if (sampler->rules.selectors->nr_comms && !sampler->scan.nr_threads)
		find_near_names(sampler, sample->workload);
	placement_choice_update(&sampler->choice, sampler->root, sample);
	for (int i = 0; i < placements->count; i++)
		name_tenant(sampler, &placements->list[i].actor);
	for (int i = 0; i < placements->survey.nr_residents; i++)
		name_tenant(sampler, &placements->survey.residents[i].actor);
}
