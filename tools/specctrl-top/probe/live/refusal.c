// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/refusal.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/text.h"

/* In each warning the missing thing's name follows @marker, and @scan picks it out. */
static const struct cause {
	const char *marker, *scan;
	const char *before, *after;
	int only_with; /* the loaders pass over some failures, so these must match the error too */
} causes[] = {
	{ "failed to resolve CO-RE relocation ", "<%*[^>]> [%*d] %*s %63s",
	  "the kernel's BTF has no ", "" },
	{ "extern (var ksym) '", "%63[^']", "the kernel's BTF does not describe the variable ",
	  " as we know it" },
	{ "failed to find the address for kernel symbol '", "%63[^']",
	  "the kernel has no address for ", ", which takes CONFIG_KALLSYMS_ALL" },
	{ "invalid func unknown#", "%63[0-9]", "the kernel has no BPF helper number ", "" },
	{ "unknown func ", "%63[^#]", "the kernel withholds ",
	  ", as under lockdown=confidentiality" },
	{ "cannot use helper ", "%63[^#]", "the kernel withholds ",
	  ", as under lockdown=confidentiality" },
	{ "failed to find kernel BTF type ID of '", "%63[^']", "the kernel's BTF has no hook ",
	  "" },
	{ "failed to attach to raw tracepoint '", "%63[^']", "the kernel has no tracepoint ", "",
	  -ENOENT },
};

static const struct cause *heard;
static char name[64];

void refusal_hear(const char *warning)
{
	for_each_entry(cause, causes) {
		const char *found = strstr(warning, cause->marker);

		if (found && sscanf(found + strlen(cause->marker), cause->scan, name) == 1) {
			heard = cause;
			return;
		}
	}
}

static __printf(2, 0) int on_message(enum libbpf_print_level level, const char *format,
				     va_list arguments)
{
	char *message;

	if (level == LIBBPF_DEBUG || vasprintf(&message, format, arguments) < 0)
		return 0;
	if (level == LIBBPF_WARN)
		refusal_hear(message);
	if (getenv("SPECCTRL_DEBUG"))
		fputs(message, stderr);
	free(message);
	return 0;
}

void refusal_listen(void)
{
	heard = NULL;
	libbpf_set_print(on_message);
}

const char *refusal_text(int err)
{
	static char text[160];

	if (err == -EPERM)
		return geteuid() ? "run as root, or with CAP_BPF and CAP_PERFMON" :
				   "BPF is denied even to root, by lockdown or by a container "
				   "without CAP_BPF and CAP_PERFMON";
	if (heard && (!heard->only_with || heard->only_with == err))
		snprintf(text, sizeof(text), "%s%s%s", heard->before, name, heard->after);
	else
		snprintf(text, sizeof(text),
			 "the kernel refused it (%s); SPECCTRL_DEBUG=1 shows why", strerror(-err));
	return text;
}
