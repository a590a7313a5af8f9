// SPDX-License-Identifier: GPL-2.0-only
#include "account/epoch.h"

#include <stdlib.h>

#include "lib/fail.h"

#define USUAL_ROWS_A_CPU 6

static bool same_cpu(const struct cpu *a, const struct cpu *b)
{
	return a->next_sibling == b->next_sibling && a->has_cpuidle == b->has_cpuidle &&
	       a->disabled == b->disabled && a->unreadable == b->unreadable &&
	       a->resume_latency_us == b->resume_latency_us;
}

static bool same_coverage(const struct ibrs_off_module *a, const struct ibrs_off_module *b)
{
	return a->enabled == b->enabled &&
	       (!a->enabled || (a->states == b->states && cpuset_equal(&a->cpus, &b->cpus)));
}

bool same_description(const struct machine *a, const struct machine *b)
{
	if (a->mode != b->mode || a->nr_cpus != b->nr_cpus || a->dma.limit_us != b->dma.limit_us ||
	    a->dma.tuned_limit_us != b->dma.tuned_limit_us || !machine_same_states(a, b) ||
	    !cpuset_equal(&a->online, &b->online) ||
	    !same_coverage(&a->ibrs_off_module, &b->ibrs_off_module))
		return false;
	for (int cpu = 0; cpu < a->nr_cpus; cpu++)
		if (!same_cpu(&a->cpus[cpu], &b->cpus[cpu]))
			return false;
	return true;
}

static bool is_stricter(long limit_us, long than_us)
{
	return limit_us != LATENCY_UNKNOWN && limit_us < than_us;
}

static void take_stricter_limits(struct machine *machine, const struct machine *earlier)
{
	if (is_stricter(earlier->dma.limit_us, machine->dma.limit_us) ||
	    (machine->dma.limit_us == LATENCY_UNKNOWN &&
	     is_stricter(earlier->dma.tuned_limit_us, machine->dma.tuned_limit_us)))
		machine->dma = earlier->dma;
	if (!machine_same_states(earlier, machine))
		return;
	for_each_cpu(cpu, &machine->online) {
		struct cpu *limits = &machine->cpus[cpu];

		if (!cpuset_has(&earlier->online, cpu))
			continue;
		limits->disabled |= earlier->cpus[cpu].disabled;
		limits->resume_latency_us = MIN(limits->resume_latency_us,
						earlier->cpus[cpu].resume_latency_us);
	}
}

static void push(struct account *account, struct epoch *epoch)
{
	account->epochs =
		must(reallocarray(account->epochs, account->nr_epochs + 1, sizeof(struct epoch *)));
	account->epochs[account->nr_epochs++] = epoch;
}

static void make_room(struct epoch *epoch, size_t nr_rows)
{
	epoch->rows = must(reallocarray(epoch->rows, nr_rows, sizeof(*epoch->rows)));
	epoch->room_for_rows = nr_rows;
}

struct epoch *epoch_start(struct account *account, const struct machine *machine,
			  const struct machine *earlier, const struct observations *seen)
{
	struct epoch *epoch = must_calloc(1, sizeof(*epoch));

	machine_copy(&epoch->machine, machine);
	if (earlier)
		take_stricter_limits(&epoch->machine, earlier);
	idle_model_init(&epoch->idle, &epoch->machine, kernel_family(machine), seen);
	epoch->cpus = must_calloc(machine->nr_cpus, sizeof(*epoch->cpus));
	make_room(epoch, (size_t)USUAL_ROWS_A_CPU * machine->nr_cpus + 1);
	push(account, epoch);
	return epoch;
}

static bool same_key(const struct row *a, const struct row *b)
{
	return a->states == b->states && a->activity == b->activity && a->sibling == b->sibling &&
	       a->ibrs.on == b->ibrs.on && a->ibrs.evidence == b->ibrs.evidence;
}

void epoch_add_row(struct epoch *epoch, int cpu, const struct row *row)
{
	struct epoch_cpu *victim = &epoch->cpus[cpu];

	if (!row->ns.max)
		return;
	if (!victim->nr_rows)
		victim->first_row = epoch->nr_rows;
	for (size_t i = victim->first_row; i < epoch->nr_rows; i++) {
		if (same_key(&epoch->rows[i], row)) {
			span_add(&epoch->rows[i].ns, row->ns);
			return;
		}
	}
	if (epoch->nr_rows == epoch->room_for_rows)
		make_room(epoch, 2 * epoch->nr_rows + 1);
	epoch->rows[epoch->nr_rows++] = *row;
	victim->nr_rows++;
}

/* The rows of two epochs mostly have the same keys in the same order, and then add one by one. */
static bool have_same_keys(const struct epoch *a, const struct epoch *b)
{
	for (int cpu = 0; cpu < a->machine.nr_cpus; cpu++)
		if (a->cpus[cpu].nr_rows != b->cpus[cpu].nr_rows)
			return false;
	for (size_t i = 0; i < a->nr_rows; i++)
		if (!same_key(&a->rows[i], &b->rows[i]))
			return false;
	return true;
}

static void merge_rows(struct epoch *sum, const struct epoch *later)
{
	struct row *earlier = sum->rows;

	sum->rows = NULL;
	make_room(sum, sum->nr_rows + later->nr_rows + 1);
	sum->nr_rows = 0;
	for (int cpu = 0; cpu < sum->machine.nr_cpus; cpu++) {
		struct epoch_cpu *victim = &sum->cpus[cpu];

		memcpy(sum->rows + sum->nr_rows, earlier + victim->first_row,
		       victim->nr_rows * sizeof(*earlier));
		victim->first_row = sum->nr_rows;
		sum->nr_rows += victim->nr_rows;
		for_each_row_of(row, later, cpu)
			epoch_add_row(sum, cpu, row);
	}
	free(earlier);
}

static void copy_description(struct epoch *to, const struct epoch *from)
{
	machine_copy(&to->machine, &from->machine);
	idle_model_copy(&to->idle, &from->idle, &to->machine);
}

static struct epoch *epoch_copy(const struct epoch *epoch)
{
	struct epoch *copy = must_dup(epoch, 1, sizeof(*copy));

	copy_description(copy, epoch);
	copy->cpus = must_dup(epoch->cpus, epoch->machine.nr_cpus, sizeof(*copy->cpus));
	copy->rows = must_dup(epoch->rows, epoch->nr_rows, sizeof(*copy->rows));
	copy->room_for_rows = epoch->nr_rows;
	return copy;
}

/* The later description stays, as it has the limit's present owners and has seen more. */
static void take_description(struct epoch *sum, const struct epoch *later)
{
	struct observations seen = later->idle.seen;

	seen.entered_us = MAX(seen.entered_us, sum->idle.seen.entered_us);
	idle_model_free(&sum->idle);
	machine_free(&sum->machine);
	copy_description(sum, later);
	if (seen.entered_us > later->idle.seen.entered_us) {
		idle_model_free(&sum->idle);
		idle_model_init(&sum->idle, &sum->machine, later->idle.family, &seen);
	}
}

static void absorb(struct epoch *sum, const struct epoch *later)
{
	take_description(sum, later);
	sum->ns += later->ns;
	for (int cpu = 0; cpu < sum->machine.nr_cpus; cpu++) {
		sum->cpus[cpu].polled_ns += later->cpus[cpu].polled_ns;
		sum->cpus[cpu].held_ns += later->cpus[cpu].held_ns;
	}
	if (have_same_keys(sum, later))
		for (size_t i = 0; i < sum->nr_rows; i++)
			span_add(&sum->rows[i].ns, later->rows[i].ns);
	else
		merge_rows(sum, later);
}

void epoch_append(struct account *account, const struct epoch *epoch)
{
	for (size_t i = account->nr_epochs; i--;) {
		struct epoch *same = account->epochs[i];

		if (!same_description(&same->machine, &epoch->machine))
			continue;
		absorb(same, epoch);
		memmove(&account->epochs[i], &account->epochs[i + 1],
			(account->nr_epochs - i - 1) * sizeof(struct epoch *));
		account->epochs[account->nr_epochs - 1] = same;
		return;
	}
	push(account, epoch_copy(epoch));
}
