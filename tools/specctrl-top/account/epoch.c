// SPDX-License-Identifier: GPL-2.0-only
#include "account/epoch.h"

#include <stdlib.h>

#include "lib/fail.h"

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

struct epoch *epoch_start(struct account *account, const struct machine *machine,
			  const struct machine *earlier, const struct observations *seen)
{
	struct epoch *epoch = must_calloc(1, sizeof(*epoch));

	machine_copy(&epoch->machine, machine);
	if (earlier)
		take_stricter_limits(&epoch->machine, earlier);
	idle_model_init(&epoch->idle, &epoch->machine, kernel_family(machine), seen);
	epoch->cpus = must_calloc(machine->nr_cpus, sizeof(*epoch->cpus));
	push(account, epoch);
	return epoch;
}

static void add_cpus(struct epoch *epoch, const struct epoch *other)
{
	for (int cpu = 0; cpu < epoch->machine.nr_cpus; cpu++) {
		const struct epoch_cpu *more = &other->cpus[cpu];

		epoch->cpus[cpu].polled_ns += more->polled_ns;
		epoch->cpus[cpu].held_ns += more->held_ns;
		for (size_t i = 0; i < more->nr_rows; i++)
			epoch_add_row(epoch, cpu, &more->rows[i]);
	}
}

struct epoch *epoch_copy(const struct epoch *epoch)
{
	struct epoch *copy = must_calloc(1, sizeof(*copy));

	machine_copy(&copy->machine, &epoch->machine);
	idle_model_init(&copy->idle, &copy->machine, epoch->idle.family, &epoch->idle.seen);
	copy->ns = epoch->ns;
	copy->cpus = must_calloc(epoch->machine.nr_cpus, sizeof(*copy->cpus));
	add_cpus(copy, epoch);
	return copy;
}

void epoch_add_row(struct epoch *epoch, int cpu, const struct row *row)
{
	struct epoch_cpu *victim = &epoch->cpus[cpu];

	if (!row->ns.max)
		return;
	for (size_t i = 0; i < victim->nr_rows; i++) {
		struct row *known = &victim->rows[i];

		if (known->sibling == row->sibling && known->activity == row->activity &&
		    known->states == row->states && known->ibrs.on == row->ibrs.on &&
		    known->ibrs.evidence == row->ibrs.evidence) {
			span_add(&known->ns, row->ns);
			return;
		}
	}
	victim->rows = must_grow(victim->rows, victim->nr_rows, sizeof(*row));
	victim->rows[victim->nr_rows++] = *row;
}

/* The later description stays, as it has the present holders and has seen more. */
static void absorb(struct epoch *epoch, struct epoch *earlier)
{
	struct observations seen = epoch->idle.seen;

	epoch->ns += earlier->ns;
	add_cpus(epoch, earlier);

	if (earlier->idle.seen.entered_us > seen.entered_us) {
		seen.entered_us = earlier->idle.seen.entered_us;
		idle_model_free(&epoch->idle);
		idle_model_init(&epoch->idle, &epoch->machine, epoch->idle.family, &seen);
	}
	epoch_free(earlier);
}

void epoch_append(struct account *account, struct epoch *epoch)
{
	for (size_t i = account->nr_epochs; i--;) {
		if (!same_description(&account->epochs[i]->machine, &epoch->machine))
			continue;
		absorb(epoch, account->epochs[i]);
		memmove(&account->epochs[i], &account->epochs[i + 1],
			(--account->nr_epochs - i) * sizeof(struct epoch *));
		break;
	}
	push(account, epoch);
}
