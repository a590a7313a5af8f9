// SPDX-License-Identifier: GPL-2.0-only
#include "view/columns.h"

#include <inttypes.h>
#include <stdio.h>

#include "lib/text.h"
#include "model/spec_ctrl.h"

#define UNKNOWN_VALUE ((struct value){ VALUE_UNKNOWN })
#define ABSENT_VALUE  ((struct value){ VALUE_ABSENT })

static const struct cpu_interval *of(const struct report *report, int cpu)
{
	return &report->account.cpus[cpu];
}

static bool is_online(const struct report *report, int cpu)
{
	return cpuset_has(&report->account.machine.online, cpu);
}

/* A figure about the interval, which an offline CPU does not have. */
static struct value figure(const struct report *report, int cpu, enum value_type type,
			   double number)
{
	if (!is_online(report, cpu))
		return ABSENT_VALUE;
	return isnan(number) || !report->account.seconds ?
		       UNKNOWN_VALUE :
		       (struct value){ type, number > 0 ? number : 0 };
}

static struct value share_or_bounds(const struct report *report, int cpu, double share,
				    struct span bounds)
{
	if (isnan(share) && of(report, cpu)->measured)
		return (struct value){ VALUE_BOUNDS, .bounds = bounds };
	return figure(report, cpu, VALUE_SHARE, share);
}

static struct value text(const char *words)
{
	struct value value = { words ? VALUE_TEXT : VALUE_UNKNOWN };

	text_set(value.text, words);
	return value;
}

static struct value hex(bool known, uint64_t number)
{
	struct value value = { known ? VALUE_TEXT : VALUE_UNKNOWN };

	snprintf(value.text, sizeof(value.text), "0x%" PRIx64, number);
	return value;
}

static struct value bits(bool known, uint64_t number)
{
	struct value value = { known ? VALUE_TEXT : VALUE_UNKNOWN };

	spec_ctrl_names(value.text, sizeof(value.text), number);
	if (!number)
		text_set(value.text, "none");
	return value;
}

static struct value get_cpu(const struct report *report, int cpu)
{
	return (struct value){ VALUE_COUNT, cpu };
}

static struct value get_online(const struct report *report, int cpu)
{
	return (struct value){ VALUE_BOOLEAN, is_online(report, cpu) };
}

static struct value get_isolated(const struct report *report, int cpu)
{
	return (struct value){ VALUE_BOOLEAN, cpuset_has(&report->account.machine.isolated, cpu) };
}

static struct value get_siblings(const struct report *report, int cpu)
{
	return (struct value){ report->account.machine.cpus[cpu].paired ? VALUE_SIBLINGS :
									  VALUE_UNKNOWN };
}

static struct value get_spec_ctrl(const struct report *report, int cpu)
{
	return hex(of(report, cpu)->last.has_cache, of(report, cpu)->last.cache);
}

static struct value get_bits(const struct report *report, int cpu)
{
	return bits(of(report, cpu)->last.has_cache, of(report, cpu)->last.cache);
}

static struct value get_hardware(const struct report *report, int cpu)
{
	return hex(of(report, cpu)->last.hardware.taken, of(report, cpu)->last.hardware.value);
}

static struct value get_drift(const struct report *report, int cpu)
{
	const struct reading *reading = &of(report, cpu)->last.hardware;

	return is_online(report, cpu) ? bits(reading->taken, reading->drifted) : ABSENT_VALUE;
}

static struct value get_evidence(const struct report *report, int cpu)
{
	return text(evidence_name(interval_evidence(&report->account, cpu)));
}

static struct value get_busy(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_SHARE, of(report, cpu)->busy);
}

static struct value get_kernel(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_SHARE, of(report, cpu)->kernel);
}

static struct value get_idle_ibrs_on(const struct report *report, int cpu)
{
	const struct cpu_interval *result = of(report, cpu);

	return share_or_bounds(report, cpu, interval_share(result, result->held), result->held);
}

static struct value get_idle_ibrs_off(const struct report *report, int cpu)
{
	const struct cpu_interval *result = of(report, cpu);
	double idle = 1 - result->busy;
	struct span off = { share_clamp(idle - result->held.max),
			    share_clamp(idle - result->held.min) };

	return share_or_bounds(report, cpu, idle - interval_share(result, result->held), off);
}

static struct value get_offline_ibrs(const struct report *report, int cpu)
{
	return is_online(report, cpu) ? ABSENT_VALUE :
					text(column_on_off(of(report, cpu)->offline_ibrs.on));
}

static struct value get_idle_entries(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_COUNT, interval_entries(of(report, cpu)));
}

static struct value get_idle_rate(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_COUNT,
		      round(interval_entries(of(report, cpu)) / report->account.seconds));
}

static struct value get_exposed(const struct report *report, int cpu)
{
	return share_or_bounds(report, cpu, interval_exposed(of(report, cpu)),
			       of(report, cpu)->exposed);
}

static struct value get_exposed_min(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_SHARE, of(report, cpu)->exposed.min);
}

static struct value get_exposed_max(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_SHARE, of(report, cpu)->exposed.max);
}

static struct value get_thread(const struct report *report, int cpu)
{
	const struct thread *thread = &of(report, cpu)->last.thread;

	return thread->tid && is_online(report, cpu) ? text(thread->comm) : ABSENT_VALUE;
}

static struct value get_pid(const struct report *report, int cpu)
{
	const struct thread *thread = &of(report, cpu)->last.thread;

	return thread->tid ? figure(report, cpu, VALUE_COUNT, thread->pid) : ABSENT_VALUE;
}

static struct value get_tid(const struct report *report, int cpu)
{
	const struct thread *thread = &of(report, cpu)->last.thread;

	return thread->tid ? figure(report, cpu, VALUE_COUNT, thread->tid) : ABSENT_VALUE;
}

static struct value get_guest(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_SHARE, of(report, cpu)->guest.share);
}

static struct value get_guest_ibrs_min(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_SHARE, of(report, cpu)->guest.ibrs.min);
}

static struct value get_guest_ibrs_max(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_SHARE, of(report, cpu)->guest.ibrs.max);
}

/* A figure about the vCPU that a CPU ran, if it ran one. */
static struct value of_vcpu(const struct report *report, int cpu, enum value_type type,
			    double number)
{
	const struct guest_time *guest = &of(report, cpu)->guest;

	return guest->share == 0 ? ABSENT_VALUE :
				   figure(report, cpu, type, guest->vcpu.tid ? number : NAN);
}

static struct value get_guest_pid(const struct report *report, int cpu)
{
	return of_vcpu(report, cpu, VALUE_COUNT, of(report, cpu)->guest.vcpu.pid);
}

static struct value get_guest_vcpu(const struct report *report, int cpu)
{
	return of_vcpu(report, cpu, VALUE_COUNT, of(report, cpu)->guest.vcpu.id);
}

static struct value get_guest_ibrs_exits(const struct report *report, int cpu)
{
	const struct vcpu *vcpu = &of(report, cpu)->guest.vcpu;

	return of_vcpu(report, cpu, VALUE_SHARE,
		       vcpu->exits ? (double)vcpu->ibrs_exits / (double)vcpu->exits : NAN);
}

static struct value get_states(const struct report *report, int cpu)
{
	return (struct value){ VALUE_STATES };
}

const struct column columns[] = {
	{ "cpu", "CPU", 4, true, get_cpu, "the CPU's number" },
	{ "online", "Online", -6, false, get_online, "whether it is online" },
	{ "isolated", "Isolated", -8, false, get_isolated,
	  "whether isolcpus= or nohz_full= names it" },
	{ "siblings", "Sibling", 7, true, get_siblings, "the other threads of its core" },
	{ "busy", "Busy%", 5, true, get_busy, "time not idle" },
	{ "kernel", "Kern%", 5, true, get_kernel, "the part of that spent in the kernel" },
	{ "idle_ibrs_on", "IBRSon%", 7, true, get_idle_ibrs_on, "time idle with IBRS on" },
	{ "idle_ibrs_off", "IBRSoff%", 8, true, get_idle_ibrs_off, "time idle with IBRS off" },
	{ "exposed", "Exposed%", 8, true, get_exposed,
	  "time busy while an idle sibling held legacy IBRS" },
	{ "exposed_min", "ExpMin%", 7, false, get_exposed_min, "the least that exposed can be" },
	{ "exposed_max", "ExpMax%", 7, false, get_exposed_max, "the most that exposed can be" },
	{ "idle_entries", "Entries", 8, false, get_idle_entries, "idle entries in the interval" },
	{ "idle_rate", "Idle/s", 7, true, get_idle_rate, "idle entries a second" },
	{ "spec_ctrl", "Cache", 5, true, get_spec_ctrl, "the kernel's cached value of SPEC_CTRL" },
	{ "bits", "Bits", -15, false, get_bits, "the bits of that, by name" },
	{ "hardware", "Hardware", 8, false, get_hardware, "the register, as last read" },
	{ "drift", "Drift", -10, false, get_drift, "the bits in which the two then differed" },
	{ "offline_ibrs", "OfflineIBRS", -11, false, get_offline_ibrs,
	  "whether an offline CPU holds IBRS" },
	{ "evidence", "Evidence", -8, true, get_evidence,
	  "hardware, observed, inferred or assumed" },
	{ "thread", "Thread", -15, true, get_thread, "the name of its busiest thread" },
	{ "pid", "PID", 7, false, get_pid, "that thread's process" },
	{ "tid", "TID", 7, false, get_tid, "that thread's id" },
	{ "guest", "Guest%", 6, false, get_guest, "time running a KVM guest" },
	{ "guest_ibrs_min", "GuestMin%", 9, false, get_guest_ibrs_min,
	  "the least of that with the guest's IBRS set, as sampled" },
	{ "guest_ibrs_max", "GuestMax%", 9, false, get_guest_ibrs_max, "the most of it" },
	{ "guest_pid", "GuestPID", 8, false, get_guest_pid,
	  "the guest that held IBRS most, or else ran most" },
	{ "guest_vcpu", "vCPU", 4, false, get_guest_vcpu, "which of its vCPUs did" },
	{ "guest_ibrs_exits", "IBRSexit%", 9, false, get_guest_ibrs_exits,
	  "that vCPU's exits at which IBRS was set" },
	{ "states", "States", -6, true, get_states, "time in each idle state, and IBRS there" },
};

const int nr_columns = ARRAY_SIZE(columns);

const struct column *column_find(const char *name)
{
	for_each_entry(column, columns)
		if (!strcasecmp(name, column->id) || !strcasecmp(name, column->heading))
			return column;
	return NULL;
}

unsigned int column_states(const struct report *report, int cpu)
{
	const struct machine *machine = &report->account.machine;
	const struct state_interval *outside = &of(report, cpu)->states[STATE_DEFAULT];

	if (!is_online(report, cpu) || states_are_missing(machine))
		return 0;
	if (of(report, cpu)->measured && outside->share.max > 0)
		return machine_states(machine, cpu) | BIT(STATE_DEFAULT);
	return machine_states(machine, cpu);
}

struct value column_state_share(const struct report *report, int cpu, int state)
{
	struct span share = of(report, cpu)->states[state].share;

	return share_or_bounds(report, cpu, interval_share(of(report, cpu), share), share);
}

const char *column_on_off(enum answer on)
{
	return on == UNKNOWN ? NULL : on == YES ? "on" : "off";
}
