// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/thread_tracer.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "probe/live/interrupts.h"
#include "probe/live/kernel_state.h"
#include "probe/live/program.h"
#include "probe/live/refusal.h"
#include "probe/live/thread_reader.h"
#include "threads.skel.h"

/* How long a woken CPU is given to fall asleep again. */
#define SETTLE_US 2000

/* record_current_task is refused if its interrupt lands in one of the tracer's own events. */
#define CURRENT_TASK_TRIES 100

struct hook {
	struct bpf_link *entry, *exit;
};

struct thread_tracer {
	struct thread_reader reader;
	struct threads_bpf *bpf;
	uint8_t *marks;
	struct selected_cgroups selected;
	struct hook irq, softirq, guest, vectors[NR_VECTORS];
	struct bpf_link *cgroup_attach;
};

static void unhook(struct hook *hook)
{
	bpf_link__destroy(hook->entry);
	bpf_link__destroy(hook->exit);
	*hook = (struct hook){};
}

/* The exit comes first, so that nothing is begun whose end would be missed. */
static int hook(struct hook *hook, const char *name, struct bpf_program *on_entry,
		struct bpf_program *on_exit)
{
	char tracepoint[48];

	snprintf(tracepoint, sizeof(tracepoint), "%s_exit", name);
	hook->exit = bpf_program__attach_raw_tracepoint(on_exit, tracepoint);
	if (!hook->exit)
		return -errno;
	snprintf(tracepoint, sizeof(tracepoint), "%s_entry", name);
	hook->entry = bpf_program__attach_raw_tracepoint(on_entry, tracepoint);
	return hook->entry ? 0 : -errno;
}

static struct thread_answer ask(const struct threads_bpf *bpf, const struct bpf_program *program,
				uint64_t argument)
{
	if (program_run(program, argument))
		program_fail("read threads");
	return bpf->bss->answer;
}

static struct thread_answer start_interval(struct thread_reader *reader)
{
	const struct threads_bpf *bpf = ((struct thread_tracer *)reader)->bpf;

	return ask(bpf, bpf->progs.start_interval, 0);
}

static struct thread_answer describe(struct thread_reader *reader, uint32_t thread)
{
	const struct threads_bpf *bpf = ((struct thread_tracer *)reader)->bpf;

	return ask(bpf, bpf->progs.describe, thread);
}

static void name_function(struct thread_keys *keys, uint64_t address, char *name, size_t size)
{
	const struct threads_bpf *bpf = ((struct thread_tracer *)keys)->bpf;

	program_name_function(bpf->progs.name_function, bpf->bss->function_name, address, name,
			      size);
}

static int load(struct thread_tracer *tracer, const struct thread_selection *selection,
		uint64_t stall_ns, int idle_map)
{
	struct thread_reader *reader = &tracer->reader;
	struct threads_bpf *bpf;
	int err;

	reader->nr_cpus = libbpf_num_possible_cpus();
	if (reader->nr_cpus < 0)
		return reader->nr_cpus;
	bpf = threads_bpf__open();
	if (!bpf)
		return -errno;
	tracer->bpf = bpf;
	bpf->rodata->selection = *selection;
	bpf_program__set_autoload(bpf->progs.on_fork, selection->by_marks);
	bpf_program__set_autoload(bpf->progs.name_function, program_can_name_functions());
	bpf->rodata->nr_cpus = reader->nr_cpus;
	bpf_map__set_max_entries(bpf->maps.cpus, reader->nr_cpus);
	if (!selection->by_marks)
		bpf_map__set_max_entries(bpf->maps.mark_lines, 1);
	if (selection->by_cgroups)
		bpf_map__set_max_entries(bpf->maps.selected_cgroups, MAX_SELECTED_CGROUPS);
	if (idle_map >= 0 && !bpf_map__reuse_fd(bpf->maps.idle_slots, idle_map))
		bpf->rodata->nr_idle_slots = reader->nr_cpus;
	err = threads_bpf__load(bpf);
	if (err)
		return err;

	reader->keys.state = &bpf->bss->tracer;
	reader->keys.details = program_map(bpf->maps.all_details);
	reader->cpus = program_map(bpf->maps.cpus);
	reader->spills = program_map(bpf->maps.spills);
	tracer->marks = program_map(bpf->maps.mark_lines);
	if (!reader->keys.details || !reader->cpus || !reader->spills || !tracer->marks)
		return -errno;
	thread_reader_init(reader, stall_ns);
	/* It takes a second walk to settle any cgroup, and until then every thread is on trial. */
	if (reader->keys.selectors->nr_cgroups) {
		cgroups_begin(reader->keys.cgroups);
		cgroups_walk(reader->keys.cgroups);
	}
	thread_tracer_select_cgroups(tracer);
	return program_use_ids_of(bpf->progs.init_reader, reader->keys.root);
}

static int attach(struct thread_tracer *tracer)
{
	struct threads_bpf *bpf = tracer->bpf;
	int err;

	/* A kernel without cgroups lacks this one. */
	tracer->cgroup_attach = bpf_program__attach_raw_tracepoint(bpf->progs.on_cgroup_attach,
								   "cgroup_attach_task");
	err = tracer->cgroup_attach || errno == ENOENT ? threads_bpf__attach(bpf) : -errno;
	if (!err)
		err = hook(&tracer->irq, "irq_handler", bpf->progs.on_irq,
			   bpf->progs.on_hardirq_exit);
	if (!err)
		err = hook(&tracer->softirq, "softirq", bpf->progs.on_softirq,
			   bpf->progs.on_softirq_exit);
	for (int i = 0; !err && i < NR_VECTORS; i++) {
		if (!vector_name(i))
			continue;
		err = hook(&tracer->vectors[i], vector_name(i), bpf->progs.on_vector,
			   bpf->progs.on_hardirq_exit);
		if (err == -ENOENT)
			err = 0;
	}
	return err;
}

struct thread_tracer *thread_tracer_start(struct cgroups *cgroups,
					  const struct workload_selectors *selectors,
					  const struct thread_selection *selection,
					  uint64_t stall_ns, int idle_map, int *error)
{
	struct thread_tracer *tracer = must_calloc(1, sizeof(*tracer));
	int err;

	refusal_listen();
	tracer->reader.start_interval = start_interval;
	tracer->reader.describe = describe;
	tracer->reader.keys.name_function = name_function;
	tracer->reader.keys.root = cgroups->root;
	tracer->reader.keys.cgroups = cgroups;
	tracer->reader.keys.selectors = selectors;
	err = load(tracer, selection, stall_ns, idle_map) ?: attach(tracer);
	if (!err)
		return tracer;

	*error = err;
	thread_tracer_stop(tracer);
	return NULL;
}

void thread_tracer_stop(struct thread_tracer *tracer)
{
	if (!tracer)
		return;
	bpf_link__destroy(tracer->cgroup_attach);
	unhook(&tracer->irq);
	unhook(&tracer->softirq);
	unhook(&tracer->guest);
	for_each_entry(vector, tracer->vectors)
		unhook(vector);
	if (tracer->bpf) {
		program_unmap(tracer->bpf->maps.all_details, tracer->reader.keys.details);
		program_unmap(tracer->bpf->maps.cpus, tracer->reader.cpus);
		program_unmap(tracer->bpf->maps.spills, tracer->reader.spills);
		program_unmap(tracer->bpf->maps.mark_lines, tracer->marks);
	}
	threads_bpf__destroy(tracer->bpf);
	free(tracer->selected.keys);
	keys_free(&tracer->reader.keys);
	free(tracer);
}

void thread_tracer_select_cgroups(struct thread_tracer *tracer)
{
	const struct thread_keys *keys = &tracer->reader.keys;

	if (keys->selectors->nr_cgroups)
		cgroups_tell_tracer(keys->cgroups, keys->selectors, &tracer->selected,
				    bpf_map__fd(tracer->bpf->maps.selected_cgroups),
				    tracer->bpf->bss->settled_cgroup_ids);
}

uint8_t *thread_tracer_marks(const struct thread_tracer *tracer)
{
	return tracer->marks;
}

/* The interrupt also makes an idle CPU, or a vCPU, report its next entry. */
static void record_current_task(const struct thread_tracer *tracer, int cpu)
{
	for (int try = 0; try < CURRENT_TASK_TRIES; try++) {
		int result = program_run_on(tracer->bpf->progs.record_current_task, cpu);

		/* A CPU that has just gone offline will switch threads when it is back. */
		if (!result || result == -ENXIO)
			return;
		if (result < 0)
			program_fail("learn which thread a CPU is running");
	}
	fail(EX_OSERR,
	     "cannot learn which thread CPU %d is running, as the tracer was busy there at each of "
	     "%d tries; try again, or leave that CPU out with -c",
	     cpu, CURRENT_TASK_TRIES);
}

static void find_waiting(const struct thread_tracer *tracer)
{
	int fd = bpf_iter_create(bpf_link__fd(tracer->bpf->links.find_waiting));
	ssize_t got = -1;
	char nothing;

	/* The iterator returns EAGAIN after a long run of tasks with no output. */
	while (fd >= 0 && (got = read(fd, &nothing, 1)) < 0 && errno == EAGAIN)
		;
	if (got < 0)
		fail(EX_OSERR, "cannot look for waiting threads through BPF: %m");
	close(fd);
}

static void follow_cpus(struct thread_tracer *tracer, const struct kernel_state *kernel,
			const struct sample *sample)
{
	const struct machine *machine = &sample->machine;
	struct cpuset newcomers = {};

	for_each_cpu(cpu, &machine->present) {
		struct traced_cpu *slot;

		if (cpu >= tracer->reader.nr_cpus || !sample->cpus[cpu].watched)
			continue;
		slot = &tracer->reader.cpus[cpu];
		WRITE_ONCE(slot->sibling, program_sibling(machine, cpu));
		WRITE_ONCE(slot->idle_state_field,
			   kernel_state_idle_state_field(kernel, machine, cpu));
		if (!slot->watched && cpuset_has(&machine->online, cpu))
			cpuset_add(&newcomers, cpu);
		WRITE_ONCE(slot->watched, 1);
	}
	if (cpuset_empty(&newcomers))
		return;
	for_each_cpu(cpu, &newcomers)
		record_current_task(tracer, cpu);
	find_waiting(tracer);
	usleep(SETTLE_US);
}

/*
 * These hooks pin kvm.ko, so they come and go with the guest sampler's. Without, a vCPU is a
 * thread.
 */
static void follow_guests(struct thread_tracer *tracer, const struct sample *sample)
{
	const struct source_status *kvm = &sample->sources[SOURCE_KVM];

	/* A hint means that there are guests, which the sampler cannot look into. */
	if (!kvm->on && !*kvm->hint)
		unhook(&tracer->guest);
	else if (!tracer->guest.exit)
		hook(&tracer->guest, "kvm", tracer->bpf->progs.on_guest,
		     tracer->bpf->progs.on_guest_exit);
}

void thread_tracer_set_cpus(struct thread_tracer *tracer, const struct kernel_state *kernel,
			    const struct sample *sample)
{
	follow_guests(tracer, sample);
	follow_cpus(tracer, kernel, sample);
}

/* The interval ends when the tracer's does, so that no thread can have more time than there was. */
void thread_tracer_read(struct thread_tracer *tracer, struct sample *sample)
{
	struct workload_time *workload = sample->workload;
	uint64_t end_ns = thread_reader_read(&tracer->reader, workload);

	sample->wall_ns += program_time_to_ours(end_ns) - sample->time_ns;
	sample->time_ns = program_time_to_ours(end_ns);
	for_each_stall(stall, &workload->times.stalls)
		stall->wall_ns = sample->wall_ns - (end_ns - stall->began_ns);
	workload->throttling_unknown = !tracer->bpf->bss->knows_throttling;
}
