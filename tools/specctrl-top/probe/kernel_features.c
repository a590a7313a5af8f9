// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the kernel's files say that it offers against legacy IBRS, and whether it would load a
 * module. What they do not say stays unknown, and the table of kernel families then answers.
 */
#include <bpf/btf.h>
#include <errno.h>
#include <stdio.h>

#include "lib/text.h"
#include "probe/read.h"

static void read_ibrs_off(struct kernel *kernel, struct root *root)
{
	const char *text = root_read(root, INTEL_IDLE_PARAMETERS "/ibrs_off");
	bool absent = !text && errno == ENOENT;

	kernel->ibrs_off = text_to_answer(text);
	if (text) {
		kernel->has_ibrs_off = YES;
	} else if (absent && root_list(root, INTEL_IDLE_PARAMETERS, NULL, NULL)) {
		kernel->has_ibrs_off = NO;
		kernel->ibrs_off = NO;
	}
}

/* Any user may read the running kernel's BTF. */
static enum answer btf_has_function(const char *name)
{
	struct btf *btf = btf__parse_raw("/sys/kernel/btf/vmlinux");
	enum answer found = btf ? answer(btf__find_by_name_kind(btf, name, BTF_KIND_FUNC) > 0) :
				  UNKNOWN;

	btf__free(btf);
	return found;
}

static enum answer has_retbleed_stuff(const struct machine *machine, struct root *root)
{
	const char *config = root_read(root, "boot/config-%s", machine->kernel.release);

	if (config)
		return answer(strstr(config, "CALL_DEPTH_TRACKING=y"));
	return machine->live ? btf_has_function("callthunks_translate_call_dest") : UNKNOWN;
}

/*
 * As in dkms.conf, two exports stand for the Retbleed fixes and for cpuidle as of Linux 5.10. The
 * list runs to megabytes, which root_read() would keep.
 */
static enum answer runs_modules(const struct kernel *kernel, struct root *root)
{
	int fd = root_open_file(root, "lib/modules/%s/build/Module.symvers", kernel->release);
	FILE *exports = fd < 0 ? NULL : fdopen(fd, "r");
	bool has_cache = false, has_idle = false;
	char line[256];

	if (!exports)
		return UNKNOWN;
	while (fgets(line, sizeof(line), exports)) {
		has_cache |= !!strstr(line, "\tx86_spec_ctrl_current\t");
		has_idle |= strstr(line, "\trcu_idle_enter\t") || strstr(line, "\tct_idle_enter\t");
	}
	fclose(exports);
	return answer(has_cache && has_idle);
}

static void read_module_policy(struct machine *machine, struct root *root)
{
	struct kernel *kernel = &machine->kernel;
	const char *text = root_read(root, "proc/sys/kernel/modules_disabled");

	if (text)
		kernel->loads_modules = answer(text_is(text, "0"));
	else if (machine->live)
		kernel->loads_modules = NO;

	text = root_read(root, "sys/kernel/security/lockdown");
	kernel->wants_signed_modules = text && !strstr(text, "[none]");
	if (text_to_answer(root_read(root, "sys/module/module/parameters/sig_enforce")) == YES)
		kernel->wants_signed_modules = true;
}

void read_kernel_features(struct machine *machine, struct root *root)
{
	read_ibrs_off(&machine->kernel, root);
	read_module_policy(machine, root);
	if (machine->mode != MODE_IBRS)
		return;
	machine->kernel.has_retbleed_stuff = has_retbleed_stuff(machine, root);
	if (machine->live)
		machine->kernel.runs_modules = runs_modules(&machine->kernel, root);
}
