// SPDX-License-Identifier: GPL-2.0-only
/* Sleeps for people: sentences, a histogram and a table of wakers. */
#include <inttypes.h>

#include "lib/text.h"
#include "view/words/sleeps_text.h"

#define MAX_PRINTED 4 /* CPUs */
#define BIN_WIDTH   16
#define BAR_WIDTH   40

/* The governor's choice is worth a sentence if it cost this part of the time asleep. */
#define NOTABLE_PERCENT 10

/* "600 us" or "2 ms" */
static const char *say_sleep_length(long us)
{
	return us < 1000 ? say("%ld us", us) : say("%g ms", (double)us / 1000);
}

const char *say_bin(const struct sleep_bin *bin)
{
	if (!bin->to_us)
		return say("over %s", say_sleep_length(bin->from_us));
	if (!bin->from_us)
		return say("under %s", say_sleep_length(bin->to_us));
	if (bin->from_us < 1000)
		return say("%ld-%ld us", bin->from_us, bin->to_us);
	return say("%g-%s", (double)bin->from_us / 1000, say_sleep_length(bin->to_us));
}

static const char *say_source(const struct waker *waker)
{
	switch (waker->kind) {
	case WAKER_TIMER:
		/* The tick's function has had several names, all of which begin so. */
		if (text_after(waker->name, "tick_"))
			return "the scheduler's tick";
		return *waker->name ? say("timer %s", waker->name) : "a timer";
	case WAKER_IRQ:
		return say("interrupt %s%s", waker->name,
			   waker->irq == NO_IRQ ? "" : say(" (irq %d)", waker->irq));
	case WAKER_THREAD:
		return "another CPU";
	case WAKER_OTHER:
		return "others";
	default:
		return "no interrupt or thread, as when polling times out";
	}
}

const char *say_waker(const struct waker *waker)
{
	return say_joined(say_source(waker), ", for ",
			  *waker->thread.comm ? say_thread(&waker->thread) : NULL);
}

const char *say_target(const struct report *report, const struct cpu_sleeps *sleeps)
{
	return say("%s needs %s", report->machine->states[sleeps->target].name,
		   say_sleep_length(sleeps->target_us));
}

const char *sleeps_waker_text(const struct cpu_sleeps *sleeps)
{
	if (!sleeps->too_short.count)
		return NULL;
	return say("%.0f%% of the short sleeps were ended by %s.",
		   sleeps_percent(sleeps->wakers[0].too_short, sleeps->too_short.count),
		   say_waker(&sleeps->wakers[0].waker));
}

static const char *say_shallow(const struct report *report, const struct cpu_sleeps *sleeps)
{
	double percent = sleeps_percent(sleeps->shallow.ns, sleeps->all.ns);
	bool allowed = idle_allowed(report->idle, sleeps->cpu).possibly >> sleeps->target;

	if (percent < NOTABLE_PERCENT)
		return NULL;
	return say("%.0f%% of its time asleep was in sleeps that were long enough, but shallower: "
		   "%s.",
		   percent,
		   allowed ? "the governor expected them to be shorter" :
			     say("%s is barred", report->machine->states[sleeps->target].name));
}

const char *sleeps_text(const struct report *report, const struct cpu_sleeps *sleeps)
{
	const char *text;

	if (!sleeps->all.count)
		return say("CPU %d ended no sleep: it was %s throughout.", sleeps->cpu,
			   report->account.cpus[sleeps->cpu].busy.min > report->account.ns / 2 ?
				   "busy" :
				   "asleep");
	text = say("CPU %d woke %" PRIu64 " time%s in %.1f s", sleeps->cpu, sleeps->all.count,
		   sleeps->all.count == 1 ? "" : "s", account_seconds(&report->account));
	if (sleeps->target < 0)
		return say("%s. It has no idle state %s, however long it sleeps.", text,
			   mode_idles_in_legacy_ibrs(report->machine->mode) ?
				   "that is known to clear IBRS" :
				   "to choose");

	text = say("%s, and %.0f%% of its sleeps were too short for %s, %s.", text,
		   sleeps_percent(sleeps->too_short.count, sleeps->all.count),
		   report->machine->states[sleeps->target].name,
		   sleeps->target_clears ? "which clears IBRS" : "its deepest state");
	return say_joined(say_joined(text, " ", sleeps_waker_text(sleeps)), " ",
			  say_shallow(report, sleeps));
}

const char *untraced_hint(enum untraced untraced, const char *refusal)
{
	static const char *const hints[] = {
		[UNTRACED_DENIED] = "run as root, or with CAP_BPF and CAP_PERFMON",
		[UNTRACED_NO_BTF] = "it needs a kernel with CONFIG_DEBUG_INFO_BTF",
		[UNTRACED_REFUSED] = "the kernel refused it; SPECCTRL_DEBUG=1 shows why",
	};

	return untraced != UNTRACED_NO_BTF && *refusal ? refusal : hints[untraced];
}

const char *sleeps_untraced_text(const struct report *report)
{
	if (!report->sleeps || !report->sleeps->untraced)
		return NULL;
	return say("No sleep tracer, so the lengths of sleeps and their wakers are not known: %s.",
		   untraced_hint(report->sleeps->untraced, report->account.sleeps->refusal));
}

const char *sleeps_lost_text(const struct report *report)
{
	if (!report->sleeps || !report->sleeps->lost)
		return NULL;
	return say("The sleep tracer had no room for %" PRIu64 " sleeps, which are left out: "
		   "choose fewer CPUs with -c, or a shorter interval.",
		   report->sleeps->lost);
}

struct bin_range sleeps_bin_range(const struct cpu_sleeps *sleeps)
{
	struct bin_range range = { sleeps->nr_bins, .most = 1 };

	for (int i = 0; sleeps->all.count && i < sleeps->nr_bins; i++) {
		if (!sleeps->bins[i].sum.count && !bin_starts_at_target(sleeps, i))
			continue;
		range.first = MIN(range.first, i);
		range.end = i + 1;
		range.most = MAX(range.most, sleeps->bins[i].sum.count);
	}
	return range;
}

static void print_histogram(const struct report *report, const struct cpu_sleeps *sleeps, FILE *out)
{
	struct bin_range range = sleeps_bin_range(sleeps);

	fprintf(out, "%*s %9s %6s\n", BIN_WIDTH, "Length", "Sleeps", "Time%");
	for (int i = range.first; i < range.end; i++) {
		struct sleep_sum sum = sleeps->bins[i].sum;
		uint64_t width = howmany(sum.count * BAR_WIDTH, range.most);

		if (bin_starts_at_target(sleeps, i))
			fprintf(out, "%*s %s\n", BIN_WIDTH, "------", say_target(report, sleeps));
		fprintf(out, "%*s %9" PRIu64 " %6.1f%s", BIN_WIDTH, say_bin(&sleeps->bins[i]),
			sum.count, sleeps_percent(sum.ns, sleeps->all.ns), width ? " " : "");
		while (width--)
			fputc('#', out);
		fputc('\n', out);
	}
}

static void print_wakers(const struct cpu_sleeps *sleeps, FILE *out)
{
	fprintf(out, "%*s %9s Woken by\n", BIN_WIDTH, "Too short", "Sleeps");
	for (int i = 0; i < sleeps->nr_wakers; i++) {
		const struct waker_count *waker = &sleeps->wakers[i];

		fprintf(out, "%*s %9" PRIu64 " %s\n", BIN_WIDTH,
			sleeps->target < 0 ? "-" : say("%" PRIu64, waker->too_short), waker->count,
			say_waker(&waker->waker));
	}
}

static void print_wrapped(const char *text, FILE *out, int width)
{
	while (*text) {
		size_t length = text_fit(text, width ? (size_t)width - 1 : SIZE_MAX);

		fprintf(out, "%.*s\n", (int)length, text);
		text += length + strspn(text + length, " ");
	}
}

void sleeps_print(const struct report *report, FILE *out, int width)
{
	const struct sleep_report *all = report->sleeps;
	int count = all ? all->nr_siblings ?: all->nr_cpus : 0;

	for (int i = 0; i < MIN(count, MAX_PRINTED); i++) {
		fputc('\n', out);
		print_wrapped(sleeps_text(report, &all->cpus[i]), out, width);
		if (!all->cpus[i].all.count)
			continue;
		print_histogram(report, &all->cpus[i], out);
		print_wakers(&all->cpus[i], out);
	}
	if (count > MAX_PRINTED)
		fprintf(out, "\nThe sleeps of %d more CPU%s are left out: use -c, or --json.\n",
			count - MAX_PRINTED, count - MAX_PRINTED == 1 ? "" : "s");
}
