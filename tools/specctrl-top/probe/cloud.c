// SPDX-License-Identifier: GPL-2.0-only
/* Whether a guest's provider promises that its cores are real. No metadata server is asked. */
#include <cpuid.h>
#include <fnmatch.h>

#include "lib/text.h"
#include "probe/read.h"

#define DMI "sys/class/dmi/id"

/* As in Microsoft's Hypervisor Top Level Functional Specification. */
#define HYPERV_VENDOR_LEAF		  0x40000000
#define HYPERV_RECOMMENDATIONS_LEAF	  0x40000004
#define NO_NON_ARCHITECTURAL_CORE_SHARING BIT(18)

/* The first row that matches decides. */
static const struct cloud {
	const char *vendor, *product; /* globs */
	int least_cpus;
	enum core_promise promise;
} clouds[] = {
	/* Burstable and flex instances have no cores of their own. */
	{ "Amazon EC2", "t[0-9]*", 0, PROMISE_NONE },
	{ "Amazon EC2", "*-flex.*", 0, PROMISE_NONE },
	{ "Amazon EC2", "*.*large", 0, PROMISE_EC2 },
	/* DMI does not tell the machine type, but no shared-core type has more than two vCPUs. */
	{ "Google", "Google Compute Engine", 3, PROMISE_COMPUTE_ENGINE },
};

static bool hyperv_promises(void)
{
	unsigned int last_leaf, vendor[3], flags, unused;

	__cpuid(HYPERV_VENDOR_LEAF, last_leaf, vendor[0], vendor[1], vendor[2]);
	if (memcmp(vendor, "Microsoft Hv", sizeof(vendor)) != 0 ||
	    last_leaf < HYPERV_RECOMMENDATIONS_LEAF)
		return false;
	__cpuid(HYPERV_RECOMMENDATIONS_LEAF, flags, unused, unused, unused);
	return flags & NO_NON_ARCHITECTURAL_CORE_SHARING;
}

void read_core_promise(struct machine *machine, struct root *root)
{
	char vendor[64], product[64];

	if (machine->guest != YES)
		return;
	text_set(vendor, root_read(root, DMI "/sys_vendor"));
	text_set(product, root_read(root, DMI "/product_name"));
	for_each_entry(cloud, clouds) {
		if (fnmatch(cloud->vendor, vendor, 0) || fnmatch(cloud->product, product, 0))
			continue;
		if (cpuset_count(&machine->present) >= cloud->least_cpus)
			machine->core_promise = cloud->promise;
		return;
	}
	if (machine->live && hyperv_promises())
		machine->core_promise = PROMISE_HYPERV;
}
