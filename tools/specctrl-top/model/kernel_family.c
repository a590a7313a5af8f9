// SPDX-License-Identifier: GPL-2.0-only
#include "model/kernel_family.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "lib/text.h"

#define FLAGGED BIT(PATH_FLAGGED)

/* RHEL's patch to mwait_idle_with_hints() acts wherever that is called with interrupts off. */
#define MWAIT_IRQS_OFF (FLAGGED | BIT(PATH_NATIVE) | BIT(PATH_ACPI_MWAIT))
#define ALL_MWAIT      (MWAIT_IRQS_OFF | BIT(PATH_IRQ_ENABLE) | BIT(PATH_DEFAULT_MWAIT))

/* The distributions that had IBRS before Linux did wrapped most of their idle code in it. */
#define ALL_ARCH_IDLE (ALL_MWAIT | BIT(PATH_IDLE_POLL) | BIT(PATH_DEFAULT_HLT) | BIT(PATH_OFFLINE))

#define KERNEL_VERSION(major, minor) ((major) << 8 | (minor))

/* An answer that is left out is unknown. */
static const struct kernel_family rhel_7_9 = {
	.name = "RHEL 7.9",
	.clears = ALL_ARCH_IDLE,
	.ignores_smt = true,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = NO,
	.polls_at_zero = YES,
	.takes_c1_above_zero = true,
};

static const struct kernel_family rhel_8_10 = {
	.name = "RHEL 8.10",
	.irq_entry_skips_ibrs = true,
	.clears = MWAIT_IRQS_OFF,
	.ignores_smt = true,
	.has_ibrs_off = YES,
	.has_retbleed_stuff = NO,
	.runs_modules = YES,
	.polls_at_zero = YES,
};

static const struct kernel_family rhel_8_6 = {
	.name = "RHEL 8.6",
	.irq_entry_skips_ibrs = true,
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = YES,
	.polls_at_zero = YES,
	.upgrade = &rhel_8_10,
};

static const struct kernel_family rhel_8_before_retbleed = {
	.name = "RHEL 8",
	.ibrs_only_on_request = true,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = NO,
	.polls_at_zero = YES,
	.upgrade = &rhel_8_10,
};

static const struct kernel_family rhel_9_4 = {
	.name = "RHEL 9.4",
	.clears = MWAIT_IRQS_OFF,
	.ignores_smt = true,
	.has_ibrs_off = YES,
	.has_retbleed_stuff = YES,
	.runs_modules = YES,
	.polls_at_zero = YES,
};

static const struct kernel_family rhel_9_3 = {
	.name = "RHEL 9.3",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = YES,
	.runs_modules = YES,
	.polls_at_zero = YES,
	.upgrade = &rhel_9_4,
};

static const struct kernel_family rhel_9_1 = {
	.name = "RHEL 9.1",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = YES,
	.polls_at_zero = YES,
	.upgrade = &rhel_9_4,
};

static const struct kernel_family rhel_10_0 = {
	.name = "RHEL 10.0",
	.clears = FLAGGED,
	.has_ibrs_off = YES,
	.has_retbleed_stuff = YES,
	.runs_modules = YES,
	.polls_at_zero = YES,
};

static const struct kernel_family linux_6_7 = {
	.name = "Linux 6.7",
	.clears = FLAGGED,
	.has_ibrs_off = YES,
	.has_retbleed_stuff = YES,
	.runs_modules = YES,
};

static const struct kernel_family linux_6_2 = {
	.name = "Linux 6.2",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = YES,
	.runs_modules = YES,
	.upgrade = &linux_6_7,
};

static const struct kernel_family linux_5_10 = {
	.name = "Linux 5.10",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = YES,
	.upgrade = &linux_6_7,
};

static const struct kernel_family linux_5_4 = {
	.name = "Linux 5.4",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = NO,
	.upgrade = &linux_6_7,
};

static const struct kernel_family ubuntu_6_8 = {
	.name = "Ubuntu's 6.8",
	.clears = FLAGGED,
	.has_ibrs_off = YES,
	.has_retbleed_stuff = YES,
	.runs_modules = YES,
};

static const struct kernel_family ubuntu_6_2 = {
	.name = "Ubuntu's 6.2",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = YES,
	.runs_modules = YES,
	.upgrade = &ubuntu_6_8,
};

static const struct kernel_family ubuntu_5_15 = {
	.name = "Ubuntu's 5.15",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = YES,
	.polls_at_zero = YES,
	.upgrade = &ubuntu_6_8,
};

static const struct kernel_family ubuntu_5_4 = {
	.name = "Ubuntu's 5.4",
	.clears = FLAGGED,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = NO,
	.polls_at_zero = YES,
	.upgrade = &ubuntu_6_8,
};

/* The sources of the rest were not read, or not all of them. */
static const struct kernel_family before_retbleed = {
	.name = "an early kernel",
	.may_clear = ALL_ARCH_IDLE,
	.has_ibrs_off = NO,
	.has_retbleed_stuff = NO,
	.runs_modules = NO,
	.takes_c1_above_zero = true,
};

static const struct kernel_family uek = {
	.name = "UEK",
	.clears = FLAGGED,
	.may_clear = ALL_ARCH_IDLE,
};

static const struct kernel_family suse = {
	.name = "SUSE",
	.clears = FLAGGED,
};

static const struct kernel_family unlisted = {
	.name = "an unlisted kernel",
	.clears = FLAGGED,
	.may_clear = MWAIT_IRQS_OFF,
};

/* All but a few kernels idle so, and a note says that it was assumed. */
static const struct kernel_family unread = {
	.name = "an unread kernel",
	.clears = FLAGGED,
};

#define SLE    "*-@(15[0-9][0-9]00.*|default)"
#define UBUNTU "*.0-+([0-9])-@(generic|lowlatency|realtime|aws|azure|gcp|oracle)*"

/* The first row that fits a release such as 5.14.0-427.13.1.el9_4.x86_64 gives its family. */
static const struct release_range {
	const char *pattern;
	int version; /* up to this one; 0 for any */
	int build;   /* the number after the dash, likewise */
	const struct kernel_family *family;
	/*
	 * The Retbleed fixes reached each stream in a build of its own. This is for those without.
	 */
	const struct kernel_family *before_retbleed;
} releases[] = {
	{ "*uek*", 0, 0, &uek, &before_retbleed },
	{ "3.10.0-*.el7*", 0, 1159, &before_retbleed },
	{ "3.10.0-*.el7*", 0, 1160, &rhel_7_9 },
	{ "4.18.0-*.el8*", 0, 372, &rhel_8_6, &rhel_8_before_retbleed },
	{ "4.18.0-*.el8*", 0, 552, &rhel_8_6 },
	{ "4.18.0-*.el8*", 0, 553, &rhel_8_10 },
	{ "4.18.0-*.el8*", 0, 0, &unlisted },
	{ "5.14.0-*.el9*", 0, 361, &rhel_9_1 },
	{ "5.14.0-*.el9*", 0, 426, &rhel_9_3 },
	{ "5.14.0-*.el9*", 0, 570, &rhel_9_4 },
	{ "5.14.0-*.el9*", 0, 0, &unlisted },
	{ "6.12.0-*.el10*", 0, 55, &rhel_10_0 },
	{ "6.12.0-*.el10*", 0, 0, &unlisted },
	{ "*", KERNEL_VERSION(5, 3), 0, &before_retbleed },
	{ SLE, 0, 0, &suse },
	{ UBUNTU, KERNEL_VERSION(5, 9), 0, &ubuntu_5_4 },
	{ UBUNTU, KERNEL_VERSION(6, 1), 0, &ubuntu_5_15 },
	{ UBUNTU, KERNEL_VERSION(6, 6), 0, &ubuntu_6_2 },
	{ UBUNTU, 0, 0, &ubuntu_6_8 },
	{ "*", KERNEL_VERSION(5, 9), 0, &linux_5_4 },
	{ "*", KERNEL_VERSION(6, 1), 0, &linux_5_10 },
	{ "*", KERNEL_VERSION(6, 6), 0, &linux_6_2 },
	{ "*", 0, 0, &linux_6_7 },
};

static const struct release_range unread_release = {
	.family = &unread,
	.before_retbleed = &before_retbleed,
};

static const struct release_range unlisted_release = {
	.family = &unlisted,
	.before_retbleed = &before_retbleed,
};

struct release {
	int version; /* 0 if it was not read */
	long sublevel, build;
};

static struct release parse_release(const char *text)
{
	const char *dash = strchr(text, '-');
	unsigned long major, minor;
	char *end;

	major = strtoul(text, &end, 10);
	if (*end != '.')
		return (struct release){};
	minor = strtoul(end + 1, &end, 10);
	return (struct release){ KERNEL_VERSION((int)MIN(major, 255), (int)MIN(minor, 255)),
				 *end == '.' ? strtol(end + 1, NULL, 10) : 0,
				 dash ? strtol(dash + 1, NULL, 10) : 0 };
}

static const struct release_range *range_of(const char *text)
{
	struct release release = parse_release(text);

	for_each_entry(range, releases)
		if (release.version && !fnmatch(range->pattern, text, FNM_EXTMATCH) &&
		    (!range->version || release.version <= range->version) &&
		    (!range->build || release.build <= range->build))
			return range;
	return *text ? &unlisted_release : &unread_release;
}

/* The Retbleed fixes call the mode a bare "IBRS". The vendors that had it earlier did not. */
static bool has_ibrs_of_its_own(const struct machine *machine)
{
	return mode_idles_in_legacy_ibrs(machine->mode) && *machine->spectre_v2 &&
	       fnmatch("Mitigation? IBRS?([,;]*)", machine->spectre_v2, FNM_EXTMATCH);
}

const struct kernel_family *kernel_family(const struct machine *machine)
{
	const struct release_range *range = range_of(machine->kernel.release);
	const struct kernel_family *family = range->family;
	enum answer has_ibrs_off = machine->kernel.has_ibrs_off;

	if (range->before_retbleed && has_ibrs_off != YES && has_ibrs_of_its_own(machine))
		return range->before_retbleed;
	/* In RHEL 8 and 9 the MWAIT patch came with the parameter, so a backport may have both. */
	if (machine->kernel.patch == PATCH_RHEL && has_ibrs_off && family->has_ibrs_off &&
	    has_ibrs_off != family->has_ibrs_off)
		return &unlisted;
	return family;
}

bool governors_skip_disabled_poll(const struct kernel *kernel)
{
	struct release release = parse_release(kernel->release);

	return release.version >= KERNEL_VERSION(7, 3) ||
	       (release.version == KERNEL_VERSION(6, 12) && release.sublevel >= 119) ||
	       (release.version == KERNEL_VERSION(6, 1) && release.sublevel >= 193);
}
