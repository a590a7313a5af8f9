// SPDX-License-Identifier: GPL-2.0-only
/* Which processor this is, and whether it is a virtual one. */
#include <ctype.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "lib/text.h"
#include "probe/modalias.h"
#include "probe/read.h"
#include "probe/saved/report.h"

/* The kernel's own /proc/cpuinfo interrupts every CPU to ask for its frequency. */
char *read_saved_cpuinfo(struct root *root)
{
	int fd = root_open_file(root, "proc");
	struct statfs status;
	bool saved = fd < 0 || (!fstatfs(fd, &status) && status.f_type != PROC_SUPER_MAGIC);

	if (fd >= 0)
		close(fd);
	return saved ? root_read(root, "proc/cpuinfo") : NULL;
}

static bool take_modalias(struct machine *machine, struct root *root)
{
	struct modalias cpu;

	if (!modalias_read(&cpu, root))
		return false;
	machine->amd = cpu.amd;
	machine->model = cpu.intel && cpu.family == 6 ? cpu.model : 0;
	machine->guest = answer(cpu.hypervisor);
	machine->has_mwait = answer(cpu.mwait);
	machine->has_eibrs = answer(cpu.eibrs);
	return true;
}

struct field_names {
	const char *vendor, *family, *model;
};

static bool parse_fields(struct machine *machine, const char *text, const struct field_names *names)
{
	char vendor[32], family[16], model[16];

	if (!text_field(text, names->vendor, vendor, sizeof(vendor)))
		return false;
	machine->amd = text_is(vendor, "AuthenticAMD") || text_is(vendor, "HygonGenuine");
	if (!text_field(text, names->family, family, sizeof(family)) ||
	    !text_field(text, names->model, model, sizeof(model)))
		return true;
	if (text_is(vendor, "GenuineIntel") && text_is(family, "6"))
		text_to_long(model, 10, &machine->model);
	else
		machine->model = 0;
	return true;
}

/* A terminal or a mail program may have wrapped the flags, even in the middle of a word. */
static bool parse_flags(struct machine *machine, char *text)
{
	char *end = text;

	if (!text)
		return false;
	for (const char *c = text; *c; c++)
		if (!isspace((unsigned char)*c))
			*end++ = *c;
	*end = '\0';

	if (strstr(text, "vendor_id") || strstr(text, "VendorID") || strstr(text, "fpu"))
		machine->guest = answer(strstr(text, "hypervisor") ||
					strstr(text, "Hypervisorvendor"));
	if (!strstr(text, "fpu") && !strstr(text, "ibrs_enhanced"))
		return false;
	machine->has_mwait = answer(strstr(text, "monitor"));
	machine->has_eibrs = answer(strstr(text, "ibrs_enhanced"));
	return true;
}

void read_processor(struct machine *machine, struct root *root)
{
	static const struct field_names cpuinfo = { "vendor_id", "cpu family", "model" };
	static const struct field_names lscpu = { "Vendor ID", "CPU family", "Model" };

	machine->model = -1;
	if (take_modalias(machine, root))
		return;
	if (!parse_fields(machine, read_saved_cpuinfo(root), &cpuinfo))
		parse_fields(machine, read_saved_output(root, SAVED_LSCPU), &lscpu);
	if (!parse_flags(machine, read_saved_cpuinfo(root)))
		parse_flags(machine, read_saved_output(root, SAVED_LSCPU));
}
