// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/layouts.h"

#include "lib/text.h"

/* clang-format off */
const struct layout layouts[] = {
	/* A copy of /sys and /proc, which most of the others hold too. */
	{ "sys/devices/system/cpu", RANK_REPORT },
	/* sosreport */
	{ "sos_commands", RANK_REPORT, {
		[SAVED_LSCPU]	    = "sos_commands/processor/lscpu",
		[SAVED_LSCPU_TABLE] = "sos_commands/processor/lscpu_-ae",
		[SAVED_UNAME]	    = "sos_commands/kernel/uname_-a",
		[SAVED_TUNED_ADM]   = "sos_commands/tuned/tuned-adm_active",
		[SAVED_TURBOSTAT]   = "sos_commands/processor/turbostat*",
		[SAVED_LSOF]	    = "sos_commands/process/lsof*",
		[SAVED_PS]	    = "sos_commands/process/ps_axo_pid*cgroup",
	} },
	/* What contrib/sos/specctrl.py adds to one */
	{ "sos_commands/specctrl", RANK_REPORT, {
		[SAVED_TUNED_ADM] = "sos_commands/specctrl/tuned-adm_active",
		[SAVED_OD]	  = "sos_commands/specctrl/cpu_dma_latency",
		[SAVED_CHECK]	  = "sos_commands/specctrl/check.json",
	} },
	/* insights-client */
	{ "insights_commands", RANK_REPORT, {
		[SAVED_LSCPU]	  = "insights_commands/lscpu",
		[SAVED_UNAME]	  = "insights_commands/uname_-a",
		[SAVED_TUNED_ADM] = "insights_commands/tuned-adm_list",
		[SAVED_OD]	  = "insights_commands/od_*cpu_dma_latency",
		[SAVED_LSOF]	  = "insights_commands/lsof",
	} },
	/* A node of OpenShift's must-gather */
	{ "sysinfo.tgz", RANK_PACKED_REPORT },

	{ "lscpu", RANK_LOOSE_FILES, { [SAVED_LSCPU] = "lscpu" } },
	{ "lscpu.txt", RANK_LOOSE_FILES, { [SAVED_LSCPU] = "lscpu.txt" } },
	{ "proc/cpuinfo", RANK_LOOSE_FILES },
	{ "proc/cmdline", RANK_LOOSE_FILES },
	{ "proc/version", RANK_LOOSE_FILES },
	{ "proc/sys/kernel", RANK_LOOSE_FILES },

	{ "basic-environment.txt", RANK_UNREAD, .refusal =
	  "is SUSE's supportconfig, which is not read. On that machine, run: "
	  "specctrl-top check, or sos report" },
	{ "cluster-scoped-resources", RANK_UNREAD, .refusal =
	  "is an OpenShift must-gather with no nodes/NAME/sysinfo.tgz. On the node, run: "
	  "sos report" },
	{},
};

/* clang-format on */

/*
 * Beside the outputs above, all that the probes read of a saved machine starts with one of these.
 */
static const char *const wanted[] = {
	"sys/devices/system/cpu/",
	"sys/module/",
	"sys/kernel/debug/x86/",
	"sys/kernel/security/lockdown",
	"proc/cmdline",
	"proc/cpuinfo",
	"proc/version",
	"proc/sys/kernel/",
	"boot/config-",
	"etc/",
	"usr/lib/os-release",
	"usr/lib/tuned/",
	"sos_commands/processor/",
	"sos_strings/process", /* where sos puts an output that it had to cut */
};

bool is_archive_name(const char *path)
{
	static const char *const endings[] = { ".tar", ".tar.gz", ".tgz",     ".tar.bz2", ".tbz2",
					       ".txz", ".tar.xz", ".tar.zst", ".zip" };
	size_t length = strlen(path);

	for_each_entry(ending, endings)
		if (length > strlen(*ending) &&
		    !strcasecmp(path + length - strlen(*ending), *ending))
			return true;
	return false;
}

static bool is_wanted_from_top(const char *path)
{
	for_each_entry(prefix, wanted)
		if (text_after(path, *prefix))
			return true;
	for (const struct layout *layout = layouts; layout->marker; layout++)
		for_each_entry(output, layout->outputs)
			if (*output && **output == *path &&
			    !strncmp(path, *output, strcspn(*output, "*")))
				return true;
	return false;
}

bool is_wanted(const char *path)
{
	while (!is_wanted_from_top(path)) {
		path = strchr(path, '/');
		if (!path)
			return false;
		path++;
	}
	return true;
}
