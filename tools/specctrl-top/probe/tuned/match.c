// SPDX-License-Identifier: GPL-2.0-only
#include "probe/tuned/match.h"

#include <ctype.h>
#include <regex.h>
#include <stdio.h>

#include "lib/text.h"
#include "probe/read.h"
#include "probe/saved/report.h"

/* These keep regcomp() and regexec() quick, whatever the pattern. */
#define MAX_PATTERN 256
#define MAX_REPEATS 6
#define MAX_SUBJECT 8192

static bool translate(char *to, const char *from)
{
	bool in_brackets = false;
	int repeats = 0;

	for (const char *c = from; *c; c++) {
		if (in_brackets) {
			if (*c == '\\' || *c == '[')
				return false;
			in_brackets = *c != ']';
		} else if (*c == '\\') {
			if (!*++c || (isalnum((unsigned char)*c) && !strchr("dsSwWbB", *c)))
				return false;
			/* glibc gives the last four a meaning of its own after a backslash. */
			if (*c == 'd' || strchr("<>`'", *c)) {
				to += sprintf(to, *c == 'd' ? "[0-9]" : "%.1s", c);
				continue;
			}
			*to++ = '\\';
		} else if (*c == '{' || (strchr("(*+?", *c) && c[1] && strchr("*+?", c[1])) ||
			   (strchr("*+", *c) && ++repeats > MAX_REPEATS) ||
			   (*c == ')' && c[1] && strchr("*+", c[1]))) {
			return false;
		} else if (*c == '[') {
			in_brackets = true;
		}
		*to++ = *c;
	}
	*to = '\0';
	return true;
}

enum answer match_text(const char *pattern, const char *text)
{
	char posix[3 * MAX_PATTERN];
	regex_t regex;
	int status;

	if (has_unknown_part(pattern) || has_unknown_part(text) || strlen(pattern) >= MAX_PATTERN ||
	    !translate(posix, pattern) ||
	    regcomp(&regex, posix, REG_EXTENDED | REG_NOSUB | REG_NEWLINE))
		return UNKNOWN;
	status = regexec(&regex, text, 0, NULL, 0);
	regfree(&regex);
	return status == REG_NOMATCH ? NO : status ? UNKNOWN : YES;
}

static char *read_subject(enum subject subject, struct root *root, char *buffer, size_t size)
{
	static const char *const uname[] = { "ostype", "hostname", "osrelease", "version" };

	if (subject == SUBJECT_CPUINFO)
		return read_saved_cpuinfo(root);
	if (subject == SUBJECT_LSCPU)
		return read_saved_output(root, SAVED_LSCPU);

	for_each_entry(name, uname) {
		const char *part = root_read(root, "proc/sys/kernel/%s", *name);

		if (!part)
			return read_saved_output(root, SAVED_UNAME);
		text_append(buffer, size, " ", "%s", part);
	}
	text_append(buffer, size, " ", "x86_64");
	return buffer;
}

/* lscpu is never run, nor a running kernel's cpuinfo read, but we know some of their lines. */
static void compose_subject(enum subject subject, const struct machine *machine, char *text,
			    size_t size)
{
	if (subject == SUBJECT_UNAME)
		snprintf(text, size, "Linux  %s  x86_64", machine->kernel.release);
	else if (subject == SUBJECT_LSCPU && machine->model > 0)
		snprintf(text, size,
			 "Architecture: x86_64\nVendor ID: GenuineIntel\nCPU family: 6\nModel: %ld",
			 machine->model);
	else if (subject == SUBJECT_CPUINFO && machine->model > 0)
		snprintf(text, size, "vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: %ld",
			 machine->model);
	else
		*text = '\0';
}

enum answer match_machine(const char *pattern, enum subject subject, const struct machine *machine,
			  struct root *root)
{
	static const char *const other_architectures[] = { "aarch64", "ppc64le", "s390x" };
	char known[512] = "", *text = read_subject(subject, root, known, sizeof(known));
	bool whole = text;
	enum answer found;

	for_each_entry(name, other_architectures)
		if (text_is(pattern, *name))
			return NO;
	if (!text)
		compose_subject(subject, machine, known, sizeof(known));
	/* cpuinfo says the same of each CPU, but for its numbers. */
	if (text && strlen(text) > MAX_SUBJECT) {
		text[MAX_SUBJECT] = '\0';
		whole = subject == SUBJECT_CPUINFO && !strstr(pattern, "processor") &&
			!strstr(pattern, " id");
	}
	found = match_text(pattern, text ?: known);
	return found == NO && !whole ? UNKNOWN : found;
}
