// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/paste.h"

#include <sys/stat.h>

#include "lib/text.h"

#define BLANKS " \t\r"

/* The whole text is read as the file @path if it has @sign anywhere. */
static const struct {
	const char *path, *sign;
} files[] = {
	{ "lscpu", "Vendor ID" },	 { "lscpu", "Spectre v2" },   { "lscpu", "ibrs_enhanced" },
	{ "lscpu", "x86_64\n" },	 { "lscpu", "GenuineIntel" }, { "lscpu", "AuthenticAMD" },
	{ "proc/cpuinfo", "vendor_id" },
};

/* Nearly every kernel command line has one of these. */
static bool is_usual_parameter(const char *word)
{
	static const char *const usual[] = { "root=", "initrd=", "console=", "ro", "rw", "quiet" };

	for_each_entry(name, usual) {
		const char *rest = text_after(word, *name);

		if (rest && (rest[-1] == '=' || strchr(BLANKS "\n", *rest)))
			return true;
	}
	return false;
}

/*
 * A command line starts with a parameter and has several. That rules out prose that mentions one,
 * and a boot loader's settings, which are in quotes and may not be what the kernel booted with.
 */
static bool is_command_line(const char *line)
{
	const char *after_name = line + strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789_.-");
	bool usual = false;
	int words = 0;

	if (*after_name == '=' ? !!strchr("\"'", after_name[1]) : !is_usual_parameter(line))
		return false;
	for (; *line && *line != '\n'; line += strspn(line, BLANKS), words++) {
		usual |= is_usual_parameter(line);
		line += strcspn(line, BLANKS "\n");
	}
	return usual && words > 1;
}

/* GRUB starts the line with BOOT_IMAGE=, and the kernel's log labels it. Other loaders do not. */
static const char *find_command_line(const char *text)
{
	const char *line = strstr(text, "BOOT_IMAGE=") ?: strstr(text, "Kernel command line: ");

	if (line)
		return line;
	for (line = text; *(line += strspn(line, BLANKS "\n")); line += strcspn(line, "\n"))
		if (is_command_line(line))
			return line;
	return NULL;
}

void paste_add_files(struct tarball *tarball, const char *text)
{
	const char *line = find_command_line(text), *added = "";

	for_each_entry(file, files) {
		if (text_is(file->path, added) || !strstr(text, file->sign))
			continue;
		tarball_add(tarball, file->path, S_IFREG, text, strlen(text), 0);
		added = file->path;
	}
	if (line)
		tarball_add(tarball, "proc/cmdline", S_IFREG, line, strcspn(line, "\n"), 0);
}
