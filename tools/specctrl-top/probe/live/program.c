// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/program.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "lib/base.h"

void program_quiet_libbpf(void)
{
	if (!getenv("SPECCTRL_DEBUG"))
		libbpf_set_print(NULL);
}

static size_t map_size(const struct bpf_map *map)
{
	return roundup((size_t)bpf_map__value_size(map), 8) * bpf_map__max_entries(map);
}

void *program_map(const struct bpf_map *map)
{
	void *values = mmap(NULL, map_size(map), PROT_READ | PROT_WRITE, MAP_SHARED,
			    bpf_map__fd(map), 0);

	return values == MAP_FAILED ? NULL : values;
}

void program_unmap(const struct bpf_map *map, void *values)
{
	if (values)
		munmap(values, map_size(map));
}
