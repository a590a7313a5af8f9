// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/columns.h"

#include <inttypes.h>
#include <stdio.h>

#include "lib/text.h"
#include "model/spec_ctrl.h"
#include "view/words/say.h"

#define UNKNOWN_VALUE ((struct value){ VALUE_UNKNOWN })
#define ABSENT_VALUE  ((struct value){ VALUE_ABSENT })

static const struct cpu_time *of(const struct report *report, int cpu)
{
	return &report->account.cpus[cpu];
}

/* A figure about the time, which a CPU that was offline for all of it does not have. */
static struct value figure(const struct report *report, int cpu, enum value_type type,
			   double number)
{
	if (!report_is_online(report, cpu) && !of(report, cpu)->measured_ns)
		return ABSENT_VALUE;
	return isnan(number) || !report->account.ns ?
		       UNKNOWN_VALUE :
		       (struct value){ type, number > 0 ? number : 0 };
}

static struct value share_of(const struct report *report, int cpu, double ns)
{
	return figure(report, cpu, VALUE_SHARE, ns / report->account.ns);
}

/* @one is the rule by which a time of this kind is shown as one figure. */
static struct value share_or_bounds(const struct report *report, int cpu, struct span ns,
				    double (*one)(const struct account *, int, struct span))
{
	double share = one(&report->account, cpu, ns);

	if (isnan(share) && of(report, cpu)->measured_ns)
		return (struct value){ VALUE_BOUNDS,
				       .bounds = account_shares(&report->account, ns) };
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
	return (struct value){ VALUE_BOOLEAN, report_is_online(report, cpu) };
}

static struct value get_isolated(const struct report *report, int cpu)
{
	return (struct value){ VALUE_BOOLEAN, cpuset_has(&report->machine->isolated, cpu) };
}

static struct value get_siblings(const struct report *report, int cpu)
{
	return (struct value){ report->machine->cpus[cpu].paired ? VALUE_SIBLINGS : VALUE_UNKNOWN };
}

static struct value get_spec_ctrl(const struct report *report, int cpu)
{
	return hex(of(report, cpu)->has_cache, of(report, cpu)->cache);
}

static struct value get_bits(const struct report *report, int cpu)
{
	return bits(of(report, cpu)->has_cache, of(report, cpu)->cache);
}

static struct value get_hardware(const struct report *report, int cpu)
{
	return hex(of(report, cpu)->hardware.taken, of(report, cpu)->hardware.value);
}

static struct value get_drift(const struct report *report, int cpu)
{
	const struct reading *reading = &of(report, cpu)->hardware;

	return report_is_online(report, cpu) ? bits(reading->taken, reading->drifted) :
					       ABSENT_VALUE;
}

static struct value get_evidence(const struct report *report, int cpu)
{
	return text(evidence_name(account_evidence(&report->account, cpu)));
}

static struct value get_busy(const struct report *report, int cpu)
{
	return share_or_bounds(report, cpu, of(report, cpu)->busy, account_share);
}

static struct value get_kernel(const struct report *report, int cpu)
{
	return share_or_bounds(report, cpu, of(report, cpu)->kernel, account_share);
}

static struct value get_idle_ibrs_on(const struct report *report, int cpu)
{
	return share_or_bounds(report, cpu, of(report, cpu)->held, account_idle_share);
}

static struct value get_idle_ibrs_off(const struct report *report, int cpu)
{
	struct span idle = span_less(span_exactly(report->account.ns), of(report, cpu)->busy);

	return share_or_bounds(report, cpu, span_less(idle, of(report, cpu)->held),
			       account_idle_share);
}

static struct value get_offline_ibrs(const struct report *report, int cpu)
{
	return report_is_online(report, cpu) ?
		       ABSENT_VALUE :
		       text(column_on_off(of(report, cpu)->offline_ibrs.on));
}

static struct value get_idle_entries(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_COUNT, account_entries(&report->account, cpu));
}

static struct value get_idle_rate(const struct report *report, int cpu)
{
	return figure(report, cpu, VALUE_COUNT,
		      round(account_entries(&report->account, cpu) /
			    account_seconds(&report->account)));
}

static struct value get_exposed(const struct report *report, int cpu)
{
	return share_or_bounds(report, cpu, of(report, cpu)->exposed, account_overlap_share);
}

static struct value get_exposed_min(const struct report *report, int cpu)
{
	return share_of(report, cpu, of(report, cpu)->exposed.min);
}

static struct value get_exposed_max(const struct report *report, int cpu)
{
	return share_of(report, cpu, of(report, cpu)->exposed.max);
}

static struct value get_shared(const struct report *report, int cpu)
{
	return share_or_bounds(report, cpu, of(report, cpu)->shared, account_overlap_share);
}

static struct value get_shared_min(const struct report *report, int cpu)
{
	return share_of(report, cpu, of(report, cpu)->shared.min);
}

static struct value get_shared_max(const struct report *report, int cpu)
{
	return share_of(report, cpu, of(report, cpu)->shared.max);
}

static struct value get_thread(const struct report *report, int cpu)
{
	const struct thread *thread = &of(report, cpu)->thread;

	return thread->tid ? text(thread->comm) : ABSENT_VALUE;
}

static struct value get_pid(const struct report *report, int cpu)
{
	const struct thread *thread = &of(report, cpu)->thread;

	return thread->tid ? figure(report, cpu, VALUE_COUNT, thread->pid) : ABSENT_VALUE;
}

static struct value get_tid(const struct report *report, int cpu)
{
	const struct thread *thread = &of(report, cpu)->thread;

	return thread->tid ? figure(report, cpu, VALUE_COUNT, thread->tid) : ABSENT_VALUE;
}

static struct value get_guest(const struct report *report, int cpu)
{
	return share_or_bounds(report, cpu, of(report, cpu)->guest.ns, account_share);
}

static struct value get_guest_ibrs_min(const struct report *report, int cpu)
{
	return share_of(report, cpu, of(report, cpu)->guest.ibrs.min);
}

static struct value get_guest_ibrs_max(const struct report *report, int cpu)
{
	return share_of(report, cpu, of(report, cpu)->guest.ibrs.max);
}

/* A figure about the vCPU that a CPU ran, if it ran one. */
static struct value of_vcpu(const struct report *report, int cpu, enum value_type type,
			    double number)
{
	const struct guest_time *guest = &of(report, cpu)->guest;

	return !guest->ns.max && of(report, cpu)->measured_ns ?
		       ABSENT_VALUE :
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

/* CSV has them in this order, so a new one goes at the end. */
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
	{ "spec_ctrl", "Value", 5, true, get_spec_ctrl, "the kernel's value of SPEC_CTRL" },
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
	{ "shared", "Shared%", 7, true, get_shared, "time busy while a sibling ran or polled" },
	{ "shared_min", "ShrMin%", 7, false, get_shared_min, "the least that shared can be" },
	{ "shared_max", "ShrMax%", 7, false, get_shared_max, "the most that shared can be" },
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
	const struct machine *machine = report->machine;
	const struct state_time *outside = &of(report, cpu)->states[STATE_DEFAULT];

	if (!report_is_online(report, cpu) || states_are_missing(machine))
		return 0;
	if (of(report, cpu)->measured_ns && outside->ns.max > 0)
		return machine_states(machine, cpu) | BIT(STATE_DEFAULT);
	return machine_states(machine, cpu);
}

struct value column_state_share(const struct report *report, int cpu, int state)
{
	return share_or_bounds(report, cpu, of(report, cpu)->states[state].ns, account_idle_share);
}

const char *column_on_off(enum answer on)
{
	return on == UNKNOWN ? NULL : on == YES ? "on" : "off";
}
