// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/msr.h"

#include <errno.h>
#include <unistd.h>

#include "lib/fail.h"
#include "model/spec_ctrl.h"

/* A firmware call sets IBRS for a moment, so a difference has to last to be drift. */
#define TRIES	 3
#define PAUSE_US 5000

/*
 * The cache cannot be read in the same instant, and STIBP and SSBD change with each thread. So
 * only IBRS is judged, against what the mode has it be in the kernel, where the IPI lands. Legacy
 * IBRS may be either there, as RHEL 8 does not set it for an interrupt from user mode.
 */
static uint64_t drifted(enum mode mode, uint64_t value)
{
	if (mode == MODE_EIBRS)
		return ~value & SPEC_CTRL_IBRS;
	if (mode == MODE_NONE || mode == MODE_AUTOIBRS)
		return value & SPEC_CTRL_IBRS;
	return 0;
}

static void read_register(int fd, enum mode mode, struct reading *reading)
{
	uint64_t value;

	for (int try = 0; try < TRIES; try++) {
		if (pread(fd, &value, sizeof(value), MSR_SPEC_CTRL) != sizeof(value))
			return;
		*reading = (struct reading){ .taken = true,
					     .value = value,
					     .drifted = drifted(mode, value) };
		if (!reading->drifted)
			return;
		usleep(PAUSE_US);
	}
}

void msr_sample(struct sample *sample, struct root *root)
{
	for_each_cpu(cpu, &sample->machine.online) {
		/* A CPU's device goes when that goes offline, which may be at any moment. */
		int fd = sample->cpus[cpu].watched ? root_open_file(root, "dev/cpu/%d/msr", cpu) :
						     -1;

		if (fd < 0)
			continue;
		read_register(fd, sample->machine.mode, &sample->cpus[cpu].hardware);
		close(fd);
	}
}

void msr_require(const struct machine *machine, struct root *root)
{
	int first_error = 0;

	for_each_cpu(cpu, &machine->online) {
		int fd = root_open_file(root, "dev/cpu/%d/msr", cpu);

		if (fd >= 0) {
			close(fd);
			return;
		}
		first_error = first_error ?: errno;
	}
	fail(EX_OSERR,
	     "--hardware cannot open /dev/cpu/%d/msr (%s): it needs root, and modprobe "
	     "spec_ctrl_msrs or modprobe msr",
	     cpuset_first(&machine->online), strerror(first_error));
}
