// SPDX-License-Identifier: GPL-2.0-only
#include "probe/modalias.h"

#include <stdlib.h>

#include "lib/text.h"

/* These are the kernel's numbers, in the form that they take in the file. */
#define VENDOR_INTEL	      0
#define VENDOR_AMD	      2
#define VENDOR_HYGON	      9
#define FEATURE_MWAIT	      ",0083"
#define FEATURE_HYPERVISOR    ",009F"
#define FEATURE_MSR_SPEC_CTRL ",00F0"
#define FEATURE_IBRS_ENHANCED ",00FE"
#define FEATURE_AUTOIBRS      ",0288"

static long hex_after(const char *text, const char *key)
{
	text = strstr(text, key);
	return text ? strtol(text + strlen(key), NULL, 16) : -1;
}

bool modalias_read(struct modalias *cpu, struct root *root)
{
	const char *text = text_after(root_read(root, CPU_DIR "/modalias") ?: "",
				      "cpu:type:x86,ven");
	long vendor;

	if (!text)
		return false;
	/* The "fa" of "fam" would be read as digits of the vendor, so that is taken as decimal. */
	vendor = strtol(text, NULL, 10);
	*cpu = (struct modalias){
		.intel = vendor == VENDOR_INTEL,
		.amd = vendor == VENDOR_AMD || vendor == VENDOR_HYGON,
		.family = hex_after(text, "fam"),
		.model = hex_after(text, "mod"),
		.mwait = strstr(text, FEATURE_MWAIT),
		.hypervisor = strstr(text, FEATURE_HYPERVISOR),
		.spec_ctrl = strstr(text, FEATURE_MSR_SPEC_CTRL),
		.eibrs = strstr(text, FEATURE_IBRS_ENHANCED) || strstr(text, FEATURE_AUTOIBRS),
	};
	return true;
}
