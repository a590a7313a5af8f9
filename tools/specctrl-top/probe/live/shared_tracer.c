// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/shared_tracer.h"

#include <bpf/bpf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "idle.skel.h"
#include "lib/text.h"

#define NR_MAPS 2 /* the slots, and the read-only variables */

struct program {
	struct bpf_prog_info info;
	uint32_t map_ids[NR_MAPS];
};

static bool describe(struct program *program, int fd)
{
	uint32_t size = sizeof(program->info);

	*program = (struct program){ { .nr_map_ids = NR_MAPS,
				       .map_ids = (uintptr_t)program->map_ids } };
	return !bpf_obj_get_info_by_fd(fd, &program->info, &size);
}

static bool describe_linked(struct program *program, int link)
{
	struct bpf_link_info info = {};
	uint32_t size = sizeof(info);
	bool known;
	int fd;

	if (bpf_obj_get_info_by_fd(link, &info, &size) || info.type != BPF_LINK_TYPE_RAW_TRACEPOINT)
		return false;
	fd = bpf_prog_get_fd_by_id(info.prog_id);
	if (fd < 0)
		return false;
	known = describe(program, fd);
	close(fd);
	return known;
}

/* Returns a descriptor of the program's map that has the size of @like, or -1. */
static int open_map(const struct program *program, const struct bpf_map *like)
{
	for_each_entry(id, program->map_ids) {
		struct bpf_map_info info = {};
		uint32_t size = sizeof(info);
		int fd = bpf_map_get_fd_by_id(*id);

		if (fd < 0)
			continue;
		if (!bpf_obj_get_info_by_fd(fd, &info, &size) &&
		    info.value_size == bpf_map__value_size(like))
			return fd;
		close(fd);
	}
	return -1;
}

static bool has_same_settings(const struct program *program, const struct idle_bpf *ours)
{
	int fd = open_map(program, ours->maps.rodata), key = 0;
	struct idle_bpf__rodata theirs = {};
	bool same;

	if (fd < 0)
		return false;
	same = !bpf_map_lookup_elem(fd, &key, &theirs) &&
	       theirs.may_read_kernel == ours->rodata->may_read_kernel &&
	       theirs.nr_slots == ours->rodata->nr_slots;
	close(fd);
	return same;
}

/* To watch a CPU more would cost it time for as long as the other process lives. */
static bool watches_all(const struct idle_slot *slots, uint64_t nr_slots, const struct cpuset *cpus)
{
	for_each_cpu(cpu, cpus)
		if ((uint64_t)cpu >= nr_slots || !READ_ONCE(slots[cpu].watched))
			return false;
	return true;
}

static bool map_slots(struct shared_tracer *shared, const struct program *program,
		      const struct idle_bpf *ours, const struct cpuset *cpus)
{
	int fd = open_map(program, ours->maps.bss);
	size_t size = bpf_map__value_size(ours->maps.bss);
	struct idle_slot *slots;

	if (fd < 0)
		return false;
	slots = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (slots != MAP_FAILED && watches_all(slots, ours->rodata->nr_slots, cpus)) {
		shared->slots = slots;
		shared->size = size;
		shared->map = fd;
		return true;
	}
	if (slots != MAP_FAILED)
		munmap(slots, size);
	close(fd);
	return false;
}

enum attachment shared_tracer_find(struct shared_tracer *shared, const struct idle_bpf *ours,
				   const struct cpuset *cpus)
{
	enum attachment attachment = ATTACHED_ALONE;
	struct program own, other;

	if (!describe(&own, bpf_program__fd(ours->progs.on_cpu_idle)))
		return attachment;
	for (uint32_t id = 0; !bpf_link_get_next_id(id, &id);) {
		shared->link = bpf_link_get_fd_by_id(id);
		if (shared->link < 0)
			continue;
		if (describe_linked(&other, shared->link) &&
		    text_is(other.info.name, own.info.name)) {
			/* The tag is a hash of the instructions. */
			if (!memcmp(other.info.tag, own.info.tag, sizeof(own.info.tag)) &&
			    has_same_settings(&other, ours) &&
			    map_slots(shared, &other, ours, cpus))
				return ATTACHED_BY_ANOTHER;
			attachment = ATTACHED_BESIDE_ANOTHER;
		}
		close(shared->link);
	}
	return attachment;
}

void shared_tracer_put(struct shared_tracer *shared)
{
	if (!shared->slots)
		return;
	munmap(shared->slots, shared->size);
	close(shared->map);
	close(shared->link);
}
