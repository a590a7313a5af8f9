// SPDX-License-Identifier: GPL-2.0-only
/* Which processor this is, and whether it is a virtual one. */
#include <ctype.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "lib/text.h"
#include "probe/read.h"
#include "probe/saved/report.h"

/* As the kernel numbers them in a modalias. */
#define VENDOR_INTEL	   0
#define VENDOR_AMD	   2
#define VENDOR_HYGON	   9
#define FEATURE_MWAIT	   ",0083"
#define FEATURE_HYPERVISOR ",009F"
#define FEATURE_EIBRS	   ",00FE"
#define FEATURE_AUTOIBRS   ",0288"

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

static long hex_after(const char *text, const char *key)
{
	text = strstr(text, key);
	return text ? strtol(text + strlen(key), NULL, 16) : -1;
}

static bool parse_modalias(struct machine *machine, const char *text)
{
	long vendor;

	if (!text || !text_after(text, "cpu:type:x86,ven"))
		return false;
	/* The "fa" of "fam" would be read as digits of the vendor, so that is taken as decimal. */
	vendor = strtol(text_after(text, "cpu:type:x86,ven"), NULL, 10);
	machine->amd = vendor == VENDOR_AMD || vendor == VENDOR_HYGON;
	machine->model = vendor == VENDOR_INTEL && hex_after(text, "fam") == 6 ?
				 hex_after(text, "mod") :
				 0;
	machine->guest = answer(strstr(text, FEATURE_HYPERVISOR));
	machine->has_mwait = answer(strstr(text, FEATURE_MWAIT));
	machine->has_eibrs = answer(strstr(text, FEATURE_EIBRS) || strstr(text, FEATURE_AUTOIBRS));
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
	if (parse_modalias(machine, root_read(root, CPU_DIR "/modalias")))
		return;
	if (!parse_fields(machine, read_saved_cpuinfo(root), &cpuinfo))
		parse_fields(machine, read_saved_output(root, SAVED_LSCPU), &lscpu);
	if (!parse_flags(machine, read_saved_cpuinfo(root)))
		parse_flags(machine, read_saved_output(root, SAVED_LSCPU));
}
