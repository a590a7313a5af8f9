// SPDX-License-Identifier: GPL-2.0-only
/* What the kernel offers against legacy IBRS, and whether it would load our modules. */
#include <errno.h>
#include <linux/btf.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/text.h"
#include "probe/read.h"

#define RHEL_9_4_BUILD 427 /* 5.14.0-427 */

static enum answer release_at_least(const struct kernel *kernel, long major, long minor)
{
	char *end;
	long ours = strtol(kernel->release, &end, 10);

	if (*end != '.')
		return UNKNOWN;
	return answer(ours > major || (ours == major && strtol(end + 1, NULL, 10) >= minor));
}

/* The last resort, for a saved tree that shows no trace of a feature either way. */
static enum answer release_has(const struct kernel *kernel, long major, long minor)
{
	const char *build = text_after(kernel->release, "5.14.0-");
	enum answer upstream = release_at_least(kernel, major, minor);

	if (upstream != NO)
		return upstream;
	if (kernel->patch == PATCH_RHEL && build)
		return answer(strtol(build, NULL, 10) >= RHEL_9_4_BUILD);
	return kernel->patch ? UNKNOWN : NO;
}

static void read_ibrs_off(struct machine *machine, struct root *root)
{
	const char *text = root_read(root, INTEL_IDLE_PARAMETERS "/ibrs_off");
	struct kernel *kernel = &machine->kernel;

	kernel->ibrs_off = text_to_answer(text);
	if (text || errno != ENOENT)
		kernel->has_ibrs_off = YES;
	else if (root_list(root, INTEL_IDLE_PARAMETERS, NULL, NULL))
		kernel->has_ibrs_off = NO;
	else
		kernel->has_ibrs_off = release_has(kernel, 6, 7);

	if (kernel->ibrs_off == UNKNOWN)
		kernel->ibrs_off = machine->boot[BOOT_IBRS_OFF].number ? kernel->has_ibrs_off : NO;
}

/* Looks for a name in the running kernel's BTF, which any user may read. */
static enum answer btf_mentions(struct root *root, const char *name)
{
	int fd = root_open_file(root, "sys/kernel/btf/vmlinux");
	size_t overlap = strlen(name), kept = 0;
	struct btf_header header;
	char buffer[32768];
	bool found = false;
	ssize_t got;

	if (fd < 0)
		return UNKNOWN;
	/* sysfs gives a page a call, so skip the types, which are most of the file. */
	if (read(fd, &header, sizeof(header)) == sizeof(header))
		lseek(fd, (off_t)header.hdr_len + header.str_off, SEEK_SET);
	while (!found && (got = read(fd, buffer + kept, sizeof(buffer) - kept)) > 0) {
		size_t size = kept + got;

		found = memmem(buffer, size, name, overlap);
		kept = MIN(size, overlap);
		memmove(buffer, buffer + size - kept, kept);
	}
	close(fd);
	return answer(found);
}

static enum answer has_retbleed_stuff(const struct machine *machine, struct root *root)
{
	const char *config = root_read(root, "boot/config-%s", machine->kernel.release);
	enum answer found;

	if (config)
		return answer(strstr(config, "CALL_DEPTH_TRACKING=y"));
	found = machine->live ? btf_mentions(root, "callthunks_translate_call_dest") : UNKNOWN;
	return found ?: release_has(&machine->kernel, 6, 2);
}

static void read_module_policy(struct machine *machine, struct root *root)
{
	struct kernel *kernel = &machine->kernel;
	const char *text = root_read(root, "proc/sys/kernel/modules_disabled");

	if (text)
		kernel->loads_modules = answer(text_is(text, "0"));
	else if (machine->live)
		kernel->loads_modules = NO;
	if (release_at_least(kernel, 5, 10) == NO)
		kernel->loads_modules = NO;

	text = root_read(root, "sys/kernel/security/lockdown");
	kernel->wants_signed_modules = text && !strstr(text, "[none]");
	if (text_to_answer(root_read(root, "sys/module/module/parameters/sig_enforce")) == YES)
		kernel->wants_signed_modules = true;
}

void read_kernel_features(struct machine *machine, struct root *root)
{
	read_ibrs_off(machine, root);
	read_module_policy(machine, root);
	if (machine->mode == MODE_IBRS)
		machine->kernel.has_retbleed_stuff = has_retbleed_stuff(machine, root);
}
