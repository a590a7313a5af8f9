// SPDX-License-Identifier: GPL-2.0-only
#include "advise/workload_side.h"

#include "advise/workload.h"

static enum answer is_noisy(const struct workload_run *workload, const struct thread_group *threads)
{
	static const enum figure shares[] = { FIGURE_SHARED, FIGURE_WAITED, FIGURE_INTERRUPTED };
	const struct report *report = workload->run->whole;
	enum answer noisy = thread_is_contended(report, threads, FIGURE_LONGEST_STALL);

	if (noisy == UNKNOWN && !workload->needs_stalls)
		noisy = NO;
	for_each_entry(figure, shares)
		noisy = either(noisy, thread_is_contended(report, threads, *figure));
	return noisy;
}

static enum answer measure_noise(const struct workload_run *workload)
{
	const struct workload_report *whole = workload->run->whole->workload;
	enum answer noisy;

	if (whole->noisy != UNKNOWN || whole->time->waits_unknown || whole->time->lost_waits)
		return whole->noisy;
	noisy = is_noisy(workload, whole->all);
	for_each_group(thread, &whole->threads)
		noisy = either(noisy, is_noisy(workload, thread));
	return noisy;
}

void workload_run_init(struct workload_run *workload, const struct compared_run *run,
		       enum group_key key, bool needs_stalls)
{
	*workload = (struct workload_run){ run, key, .needs_stalls = needs_stalls };
	for (int i = 0; i < run->nr_batches; i++)
		if (run->batches[i]->workload)
			workload->batches[i] = report_group(run->batches[i], key, key);
	workload->noisy = measure_noise(workload);
}

void workload_run_free(struct workload_run *workload)
{
	for_each_entry(groups, workload->batches)
		thread_groups_free(groups);
}

/* Exposure can befall only the time that it ran. */
static struct span time_at_risk(const struct sums *sums, enum harm harm)
{
	return harm == HARM_EXPOSURE ? sums->ns[FIGURE_RAN] : sums_wanted_ns(sums);
}

static struct span harmed_time(const struct sums *sums, enum harm harm)
{
	struct span ns;

	if (harm == HARM_EXPOSURE)
		return sums->ns[FIGURE_EXPOSED];
	ns = sums->ns[FIGURE_SHARED];
	if (sums->ns[FIGURE_INTERRUPTED].min > ns.min)
		ns = sums->ns[FIGURE_INTERRUPTED];
	span_add(&ns, sums->ns[FIGURE_WAITED]);
	return ns;
}

/* A stall is too brief to stand out among all the waits, so a lull is a time with no stall. */
static struct variation vary(const struct workload_run *workload, const struct actor *name,
			     enum harm harm, bool of_stalls)
{
	struct batch batches[MAX_BATCHES] = {};

	for (int i = 0; i < workload->run->nr_batches; i++) {
		const struct report *report = workload->run->batches[i];
		const struct thread_group *threads = NULL;

		if (workload->batches[i].count)
			threads = name ? groups_find(&workload->batches[i], workload->key, name) :
					 report->workload->all;
		if (threads)
			batches[i] =
				(struct batch){ report->account.ns,
						time_at_risk(&threads->sums, harm).min,
						of_stalls ? threads->stall_count.min :
							    harmed_time(&threads->sums, harm).min };
	}
	return variation_of(batches, workload->run->nr_batches);
}

struct side workload_side(const struct workload_run *workload, const struct actor *name,
			  const struct thread_group *threads, enum harm harm)
{
	const struct report *report = workload->run->whole;
	const struct sums *sums = name || harm == HARM_EXPOSURE ? &threads->sums :
								  &report->workload->judged;
	struct side side = side_from(report, sums->ns[FIGURE_RAN], time_at_risk(sums, harm),
				     harmed_time(sums, harm), report->threshold);

	side.variation = vary(workload, name, harm, false);
	if (harm == HARM_EXPOSURE) {
		side.suffers = report->workload->suffers[FIGURE_EXPOSED];
		if (name && side.suffers != NO)
			side.suffers = over_threshold(report, sums->ns[FIGURE_EXPOSED]);
		return side;
	}

	side.waited = sums->ns[FIGURE_WAITED].min / report->account.ns;
	side.would_suffer = is_noisy(workload, &(struct thread_group){ .sums = *sums }) != NO;
	side.suffers = workload->noisy;
	if (name && side.suffers != NO)
		side.suffers = threads->actor ? is_noisy(workload, threads) : NO;
	if (sums->ns[FIGURE_LONGEST_STALL].max >= report->stall_ns)
		side.longest_stall_ns = sums->ns[FIGURE_LONGEST_STALL];
	if (side.longest_stall_ns.min && side.part.max < NOISY)
		side.variation.lull_ns = vary(workload, name, harm, true).lull_ns;
	return side;
}
