// SPDX-License-Identifier: GPL-2.0-only
#include "view/data/prometheus.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "view/data/metric_family.h"
#include "view/report/report_text.h"
#include "view/report/workload_text.h"
#include "view/table/thread_columns.h"

static const struct {
	const char *name, *help;
} counters[NR_TOTALS] = {
	[TOTAL_MEASURED] = { "measured", "CPU time that was measured." },
	[TOTAL_BUSY] = { "busy", "Measured CPU time that was not idle." },
	[TOTAL_EXPOSED_MIN] = { "exposed_min",
				"Busy time that was surely exposed to legacy IBRS." },
	[TOTAL_EXPOSED_MAX] = { "exposed_max",
				"Busy time that may have been exposed to legacy IBRS." },
	[TOTAL_SHARED_MIN] = { "shared_min",
			       "Busy time that was surely beside a running or polling sibling." },
	[TOTAL_SHARED_MAX] = { "shared_max", "Busy time that may have been beside a running or "
					     "polling sibling." },
};

/* Each is the least length of a class of the tracer's, so that the counts are exact. */
static const int stall_lengths_us[NR_STALL_LENGTHS] = { 1000, 5000, 10000, 50000, 100000, 1000000 };

static void add_workload(struct totals *totals, const struct workload_report *workload)
{
	const struct thread_table *table = &workload->time->times;

	sums_add_all(&totals->workload, &workload->all->sums);
	for_each_thread_row(row, table) {
		if (row->state != THREAD_STALLED ||
		    !workload_may_complain(workload->time, &table->actors[row->who]) ||
		    workload_scope_has(workload, row->cpu) != YES)
			continue;
		for (int i = 0; i < NR_STALL_LENGTHS && stall_lengths_us[i] <= row->detail; i++)
			totals->stalls[i] += row->count;
	}
}

void totals_add(struct totals *totals, const struct report *report)
{
	int nr_cpus = report->machine->nr_cpus;

	if (nr_cpus > totals->nr_cpus) {
		totals->cpus = must(reallocarray(totals->cpus, nr_cpus, sizeof(*totals->cpus)));
		memset(totals->cpus + totals->nr_cpus, 0,
		       (nr_cpus - totals->nr_cpus) * sizeof(*totals->cpus));
		totals->nr_cpus = nr_cpus;
	}
	if (report->workload)
		add_workload(totals, report->workload);
	for_each_cpu(cpu, &report->victims) {
		const struct cpu_time *time = &report->account.cpus[cpu];
		const double ns[NR_TOTALS] = {
			time->measured_ns, time->busy.min,   time->exposed.min,
			time->exposed.max, time->shared.min, time->shared.max,
		};

		for (enum total_id id = 0; time->measured_ns && id < NR_TOTALS; id++)
			totals->cpus[cpu][id] += ns[id] / NSEC_PER_SEC;
	}
}

void totals_free(struct totals *totals)
{
	free(totals->cpus);
}

/* Every choice has its series at all times, so that a change leaves no gap in a graph. */
static void print_states(const struct report *report, FILE *out)
{
	const struct machine *machine = report->machine;
	struct family family = GAUGE("info", "The program, the kernel and its idle driver.");

	put(&family, 1, "version", VERSION, "kernel", machine->kernel.release, "driver",
	    machine->driver);

	family = GAUGE("source", "1 for each source of data that is in use.");
	for (enum source_id id = 0; id < NR_SOURCES; id++)
		put(&family, report->account.sources[id].on, "source", source_name(id));

	family = GAUGE("mode", "1 for the way in which the kernel uses IBRS.");
	for (enum mode mode = 0; mode < NR_MODES; mode++)
		put(&family, mode == machine->mode, "mode", mode_id(mode));

	family = GAUGE("verdict", "1 for the verdict on the last interval.");
	for (enum verdict verdict = 0; verdict <= VERDICT_AFFECTED; verdict++)
		put(&family, verdict == report->verdict, "verdict", verdict_name(verdict));
}

/* A report may hold several findings of a kind, and a series that is given twice spoils a file. */
static void print_findings(const struct report *report, FILE *out)
{
	struct family family = GAUGE("finding", "1 for each kind of finding in the last interval.");
	unsigned int found = 0, causes[NR_FINDINGS] = {};

	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct finding *finding = report->findings[i];

		found |= BIT(finding->id);
		causes[finding->id] |= finding->present.mask | finding->gone.mask;
	}
	for (enum finding_id id = 0; id < NR_FINDINGS; id++)
		if (found & BIT(id))
			put(&family, 1, "finding", finding_id(id));

	family = GAUGE("cause", "1 for each cause of a finding in the last interval.");
	for (enum finding_id id = 0; id < NR_FINDINGS; id++)
		for (enum cause cause = 0; cause < NR_CAUSES; cause++)
			if (causes[id] & BIT(cause))
				put(&family, 1, "finding", finding_id(id), "cause",
				    cause_id(cause));
}

static void print_exposed(const struct report *report, FILE *out)
{
	int cpus[YES + 1] = {};
	struct family family =
		GAUGE("cpus",
		      "Online CPUs in scope, by whether the last interval reached the threshold.");

	for_each_cpu(cpu, &report->victims)
		cpus[over_threshold(report, report->account.cpus[cpu].exposed)]++;
	put(&family, cpus[YES], "exposed", "yes");
	put(&family, cpus[NO], "exposed", "no");
	put(&family, cpus[UNKNOWN], "exposed", "unknown");
}

/* Where no register was read there is no series, as 0 would say that none has drifted. */
static void print_drift(const struct report *report, FILE *out)
{
	struct family family = GAUGE("drifted_cpus",
				     "CPUs whose IBRS bit differs from the kernel's cached value.");
	int cpus[YES + 1] = {};

	for_each_cpu(cpu, &report->shown)
		if (report_is_online(report, cpu) && report->account.cpus[cpu].hardware.taken)
			cpus[reading_ibrs_drift(&report->account.cpus[cpu].hardware)]++;
	if (!cpus[UNKNOWN] && !cpus[YES] && !cpus[NO])
		return;
	put(&family, cpus[YES], "ibrs", "on");
	put(&family, cpus[NO], "ibrs", "off");
}

static void print_counter(const struct totals *totals, enum total_id id, bool per_cpu, FILE *out)
{
	char name[48], number[16];
	struct family family = { out, name, "counter", counters[id].help };
	double sum = 0;

	snprintf(name, sizeof(name), "%s%s_seconds_total", per_cpu ? "cpu_" : "",
		 counters[id].name);
	for (int cpu = 0; cpu < totals->nr_cpus; cpu++) {
		sum += totals->cpus[cpu][id];
		if (!per_cpu || !totals->cpus[cpu][TOTAL_MEASURED])
			continue;
		snprintf(number, sizeof(number), "%d", cpu);
		put(&family, totals->cpus[cpu][id], "cpu", number);
	}
	if (!per_cpu)
		put_alone(&family, sum);
}

static void print_time(const char *name, const char *how, const char *help, double ns, FILE *out)
{
	struct family family = { out, say("workload_%s_seconds_total", name), "counter",
				 say("The workload's time in which %s%s.", help, how) };

	put_alone(&family, ns / NSEC_PER_SEC);
}

static void print_stalls(const struct report *report, const struct totals *totals, FILE *out)
{
	struct family family = {
		out, "workload_stalls_total", "counter",
		"The workload's stalls that lasted for at least so many seconds."
	};
	double longest_ns = report->workload->judged.ns[FIGURE_LONGEST_STALL].min;

	for (int i = 0; i < NR_STALL_LENGTHS; i++)
		put(&family, totals->stalls[i], "at_least", say("%g", stall_lengths_us[i] / 1e6));
	put_alone(&GAUGE("workload_longest_stall_seconds",
			 "The longest stall of the last interval."),
		  longest_ns / NSEC_PER_SEC);
}

/* Threads come and go, so none has a series of its own. */
static void print_workload(const struct report *report, const struct totals *totals, FILE *out)
{
	const struct workload_report *workload = report->workload;
	struct family family = GAUGE(
		"neighbours", "1 for what the workload's neighbours were in the last interval.");

	for (enum answer noisy = UNKNOWN; noisy <= YES; noisy++)
		put(&family, noisy == workload->noisy, "neighbours", neighbours_name(noisy));
	put_alone(&GAUGE("workload_threads", "The workload's threads in the last interval."),
		  (double)workload->nr_threads);
	for_each_thread_column(column, COLUMN_COUNTER | COLUMN_COUNTER_RANGE) {
		struct thread_value value = thread_value(
			report, &(struct thread_group){ .sums = totals->workload }, column);

		if (value.known && column->flags & COLUMN_COUNTER) {
			print_time(column->id, "", column->help, value.number.min, out);
		} else if (value.known) {
			print_time(say("%s_min", column->id), ", at least", column->help,
				   value.number.min, out);
			print_time(say("%s_max", column->id), ", at most", column->help,
				   value.number.max, out);
		}
	}
	if (workload->time->has_stalls)
		print_stalls(report, totals, out);
	say_forget();
}

void prometheus_print(const struct report *report, const struct totals *totals, bool per_cpu,
		      FILE *out)
{
	print_states(report, out);
	print_findings(report, out);
	print_exposed(report, out);
	print_drift(report, out);
	for (enum total_id id = 0; id < NR_TOTALS; id++)
		print_counter(totals, id, false, out);
	for (enum total_id id = 0; per_cpu && id < NR_TOTALS; id++)
		print_counter(totals, id, true, out);
	if (report->workload)
		print_workload(report, totals, out);

	put_alone(&GAUGE("threshold_ratio", "The share of an interval that counts as exposed."),
		  report->threshold);
	put_alone(&GAUGE("interval_seconds", "The length of the last interval."),
		  account_seconds(&report->account));
	put_alone(&GAUGE("last_success_timestamp_seconds", "When the last interval ended."),
		  (double)report->account.wall_ns / NSEC_PER_SEC);
}
