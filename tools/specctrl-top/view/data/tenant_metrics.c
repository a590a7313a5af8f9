// SPDX-License-Identifier: GPL-2.0-only
#include "view/data/tenant_metrics.h"

#include "view/data/metric_family.h"
#include "view/table/thread_columns.h"
#include "view/words/say.h"

#define FORGET_NS (600.0 * NSEC_PER_SEC)

static struct tenant_total *find(struct tenant_totals *totals, const struct tenant *tenant)
{
	for (size_t i = 0; i < totals->count; i++)
		if (tenant_is_same(&totals->list[i].tenant, tenant))
			return &totals->list[i];
	return NULL;
}

/* Where there is no room, a victim takes the place of the longest absent of those that are not. */
static struct tenant_total *admit(struct tenant_totals *totals, const struct thread_group *group)
{
	struct tenant_total *place = NULL;

	if (totals->count < MAX_EXPORTED_TENANTS)
		place = &totals->list[totals->count++];
	else if (group->is_victim)
		for_each_entry(total, totals->list)
			if (!total->is_victim && (!place || total->absent_ns >= place->absent_ns))
				place = total;
	if (place)
		*place = (struct tenant_total){ group->actor->tenant };
	return place;
}

static void age(struct tenant_totals *totals, double ns)
{
	size_t kept = 0;

	for (struct tenant_total *total = totals->list; total < totals->list + totals->count;
	     total++) {
		total->absent_ns += ns;
		total->is_victim = false;
		if (total->absent_ns < FORGET_NS + ns)
			totals->list[kept++] = *total;
	}
	totals->count = kept;
}

void tenant_totals_add(struct tenant_totals *totals, const struct report *report)
{
	const struct thread_groups *tenants = &report->workload->tenants;

	age(totals, report->account.ns);
	totals->nr_omitted = 0;
	for_each_group(group, tenants) {
		struct tenant_total *total = find(totals, &group->actor->tenant);

		if (total)
			total->is_victim = group->is_victim;
	}
	for_each_group(group, tenants) {
		struct tenant_total *total;

		if (!group->actor->tenant.kind)
			continue;
		total = find(totals, &group->actor->tenant) ?: admit(totals, group);
		totals->nr_omitted += !total;
		if (!total)
			continue;
		sums_add_all(&total->sums, &group->sums);
		total->is_victim = group->is_victim;
		total->absent_ns = 0;
	}
}

static void put_tenant(struct family *family, const struct tenant *tenant, double value)
{
	put(family, value, "kind", tenant_kind_ids[tenant->kind], "tenant", tenant->name);
}

static void print_counter(const struct report *report, const struct tenant_totals *totals,
			  const struct thread_column *column, FILE *out)
{
	struct family family = { out, say("tenant_%s_seconds_total", column->id), "counter",
				 say("A tenant's time in which %s, at least.", column->help) };

	for (size_t i = 0; i < totals->count; i++) {
		struct thread_value value = thread_value(
			report, &(struct thread_group){ .sums = totals->list[i].sums }, column);

		if (value.known)
			put_tenant(&family, &totals->list[i].tenant,
				   value.number.min / NSEC_PER_SEC);
	}
}

void tenant_metrics_print(const struct report *report, const struct tenant_totals *totals,
			  FILE *out)
{
	struct family family =
		GAUGE("tenant_victim",
		      "1 if a tenant was noisy, exposed or stalled in the last interval.");

	/* The others are not known to be well, so they have no series. */
	for (size_t i = 0; i < totals->count; i++)
		if (totals->list[i].is_victim)
			put_tenant(&family, &totals->list[i].tenant, 1);
	for_each_thread_column(column, COLUMN_COUNTER | COLUMN_COUNTER_RANGE)
		print_counter(report, totals, column, out);
	put_alone(&GAUGE("tenants_omitted", "Tenants of the last interval that have no series."),
		  (double)totals->nr_omitted);
	say_forget();
}
