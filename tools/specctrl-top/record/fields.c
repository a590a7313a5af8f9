// SPDX-License-Identifier: GPL-2.0-only
/*
 * The names here are the format: add to them, and never change one. A member that is renamed in
 * its struct keeps its old name here.
 */
#include "record/field_macros.h"

#include "record/header.h"

static const char *const answers[] = { [UNKNOWN] = "unknown", [NO] = "no", [YES] = "yes", NULL };

static const char *const patches[] = {
	[PATCH_NONE] = "none",
	[PATCH_RHEL] = "rhel",
	[PATCH_UEK] = "uek",
	NULL,
};

static const char *const controls[] = {
	[CONTROL_OFF] = "off",
	[CONTROL_PRCTL] = "prctl",
	[CONTROL_FORCED] = "forced",
	[CONTROL_GLOBAL] = "global",
	NULL,
};

static const char *const latency_devices[] = {
	[DEVICE_DMA_LATENCY] = "cpu_dma_latency",
	[DEVICE_WAKEUP_LATENCY] = "cpu_wakeup_latency",
	NULL,
};

static const char *const attachments[] = {
	[ATTACHMENT_UNKNOWN] = "unknown",
	[ATTACHED_ALONE] = "alone",
	[ATTACHED_BESIDE_ANOTHER] = "beside-another",
	[ATTACHED_BY_ANOTHER] = "by-another",
	NULL,
};

static const char *const owners[] = {
	[OWNER_NONE] = "none",
	[OWNER_TUNED] = "tuned",
	[OWNER_CRIO] = "cri-o",
	[OWNER_UDEV] = "udev",
	NULL,
};

static const char *const boot_tools[] = {
	[BOOT_TOOL_UNKNOWN] = "unknown",
	[BOOT_TOOL_GRUBBY] = "grubby",
	[BOOT_TOOL_UPDATE_GRUB] = "update-grub",
	[BOOT_TOOL_UPDATE_BOOTLOADER] = "update-bootloader",
	[BOOT_TOOL_RPM_OSTREE] = "rpm-ostree",
	[BOOT_TOOL_OPENSHIFT] = "openshift",
	NULL,
};

/* clang-format off */
#define OF struct recording_header
const struct field header_fields[] = {
	FIELD(version, TEXT),
	FIELD(interval_ns, UNSIGNED, .required = true, .least = 1, .most = 86400 * NSEC_PER_SEC),
	FIELD(cpus, CPUS),
	FIELD(threshold, SHARE, .required = true),
	FIELD(stall_ns, UNSIGNED, .most = 3600 * NSEC_PER_SEC),
	FIELD(command, BOOLEAN),
	FIELD(flight, BOOLEAN),
	FIELD(continues, BOOLEAN),
	{},
};

#undef OF
#define OF struct kernel
static const struct field kernel_fields[] = {
	FIELD(release, TEXT),
	CHOICE(patch, patches),
	CHOICE(has_ibrs_off, answers),
	CHOICE(ibrs_off, answers),
	CHOICE(has_retbleed_stuff, answers),
	CHOICE(loads_modules, answers),
	CHOICE(runs_modules, answers),
	FIELD(wants_signed_modules, BOOLEAN),
	{},
};

#undef OF
#define OF struct boot_param
static const struct field boot_param_fields[] = {
	FIELD(given, BOOLEAN),
	FIELD(number, SIGNED),
	FIELD(word, TEXT),
	FIELD(typed, TEXT),
	{},
};

#define BOOT(id) \
	{ boot_param_names[id], FIELD_STRUCT, (id) * sizeof(OF), sizeof(OF), \
	  .members = boot_param_fields }

static const struct field boot_fields[] = {
	BOOT(BOOT_IDLE),
	BOOT(BOOT_MAX_CSTATE),
	BOOT(BOOT_PROCESSOR_MAX_CSTATE),
	BOOT(BOOT_STATES_OFF),
	BOOT(BOOT_IBRS_OFF),
	BOOT(BOOT_CPUIDLE_OFF),
	BOOT(BOOT_SPECTRE_V2),
	BOOT(BOOT_RETBLEED),
	BOOT(BOOT_NOSMT),
	BOOT(BOOT_MAXCPUS),
	{},
};

#undef OF
#define OF struct idle_state
static const struct field idle_state_fields[] = {
	FIELD(name, TEXT),
	FIELD(enter, TEXT),
	FIELD(latency_us, SIGNED, .least = LATENCY_UNKNOWN, .required = true),
	FIELD(residency_us, SIGNED, .least = LATENCY_UNKNOWN, .required = true),
	FIELD(mwait, BOOLEAN),
	FIELD(off_by_default, BOOLEAN),
	FIELD(from_acpi, BOOLEAN),
	FIELD(time_us, UNSIGNED),
	{},
};

#undef OF
#define OF struct qos_owner
static const struct field qos_owner_fields[] = {
	FIELD(pid, SIGNED),
	FIELD(comm, TEXT),
	FIELD(unit, TEXT),
	CHOICE(device, latency_devices),
	{},
};

/* The names "holders" and "pids" are taken: see record/qos_owners.h. */
#undef OF
#define OF struct dma_latency
static const struct field dma_fields[] = {
	LATENCY(limit_us),
	CHOICE(device, latency_devices),
	FIELD(unreadable, BOOLEAN),
	NAMED("nr_holders", nr_qos_owners, FIELD_SIGNED, .most = MAX_QOS_OWNERS),
	NAMED("held_by", qos_owners, FIELD_ARRAY, .members = qos_owner_fields,
	      .element_size = sizeof(struct qos_owner)),
	FIELD(tuned_profile, TEXT),
	FIELD(tuned_limit_us, LATENCY, .least = -1, .unknown = LATENCY_ANY),
	{},
};

#undef OF
#define OF struct ibrs_off_module
static const struct field ibrs_off_module_fields[] = {
	FIELD(loaded, BOOLEAN),
	FIELD(enabled, BOOLEAN),
	STATES(states),
	FIELD(changes, UNSIGNED),
	FIELD(cpus, CPUS),
	{},
};

#undef OF
#define OF struct tuned_setup
static const struct field tuned_fields[] = {
	FIELD(stopped, BOOLEAN),
	FIELD(dynamic, BOOLEAN),
	FIELD(post_loaded, BOOLEAN),
	FIELD(folder, TEXT),
	FIELD(section, TEXT),
	FIELD(devices, TEXT),
	FIELD(boot_params, UNSIGNED),
	FIELD(computed_params, UNSIGNED),
	{},
};

#undef OF
#define OF struct setting_owner
static const struct field owner_fields[] = {
	CHOICE(who, owners),
	FIELD(file, TEXT),
	{},
};

/* @nr_cpus follows from @present, and @cpus has the next table. */
#undef OF
#define OF struct machine
const struct field machine_fields[] = {
	FIELD(live, BOOLEAN, .required = true),
	CHOICE(mode, mode_ids),
	FIELD(spectre_v2, TEXT),
	FIELD(amd, BOOLEAN),
	FIELD(model, SIGNED, .least = -1, .unknown = -1),
	CHOICE(guest, answers),
	CHOICE(core_promise, core_promise_ids),
	CHOICE(has_mwait, answers),
	CHOICE(has_eibrs, answers),
	STRUCT("kernel", kernel, kernel_fields),
	STRUCT("boot", boot, boot_fields),
	FIELD(present, CPUS, .required = true),
	FIELD(online, CPUS, .required = true),
	FIELD(isolated, CPUS),
	FIELD(cpus_unlisted, BOOLEAN),
	FIELD(smt_control, TEXT),
	FIELD(threads_per_core, SIGNED),
	FIELD(driver, TEXT),
	FIELD(governor, TEXT),
	FIELD(nr_states, SIGNED, .most = STATE_DEFAULT, .required = true),
	ARRAY(states, idle_state_fields),
	STRUCT("dma", dma, dma_fields),
	STRUCT("remedy", ibrs_off_module, ibrs_off_module_fields),
	STRUCT("tuned", tuned, tuned_fields),
	STRUCT("resume_latency_owner", resume_latency_owner, owner_fields),
	STRUCT("disable_owner", disable_owner, owner_fields),
	CHOICE(boot_tool, boot_tools),
	FIELD(saved_verdict, TEXT),
	FIELD(gaps, TEXT),
	{},
};

#undef OF
#define OF struct cpu
const struct field cpu_fields[] = {
	FIELD(next_sibling, SIGNED, .required = true),
	FIELD(paired, BOOLEAN),
	CHOICE(booted, answers),
	FIELD(has_cpuidle, BOOLEAN, .required = true),
	FIELD(unsaved, BOOLEAN),
	STATES(disabled),
	STATES(unreadable),
	LATENCY(resume_latency_us),
	FIELD(plug_id, UNSIGNED),
	{},
};

#undef OF
#define OF struct source_status
static const struct field source_status_fields[] = {
	FIELD(on, BOOLEAN),
	FIELD(hint, TEXT),
	CHOICE(attachment, attachments),
	{},
};

/* @machine has lines of its own, and @cpus has the last table. */
#undef OF
#define OF struct sample
const struct field sample_fields[] = {
	FIELD(time_ns, UNSIGNED, .most = INT64_MAX, .required = true),
	FIELD(wall_ns, UNSIGNED, .most = INT64_MAX),
	FIELD(run, UNSIGNED, .most = INT64_MAX),
	FIELD(number, UNSIGNED, .most = INT64_MAX),
	STRUCT("sysfs", sources[SOURCE_SYSFS], source_status_fields),
	STRUCT("bpf", sources[SOURCE_BPF], source_status_fields),
	STRUCT("module", sources[SOURCE_MODULE], source_status_fields),
	STRUCT("kvm", sources[SOURCE_KVM], source_status_fields),
	CHOICE(has_legacy_ibrs, answers),
	FIELD(pressure_ms, UNSIGNED),
	{},
};

#undef OF
#define OF struct state_counts
static const struct field state_counts_fields[] = {
	FIELD(entries, UNSIGNED, .required = true),
	FIELD(asleep_ns, UNSIGNED, .required = true),
	FIELD(partner_ran_ns, UNSIGNED, .required = true),
	{},
};

#undef OF
#define OF struct reading
static const struct field reading_fields[] = {
	FIELD(taken, BOOLEAN),
	FIELD(value, UNSIGNED, .required = true),
	FIELD(drifted, UNSIGNED, .required = true),
	FIELD(age_ns, UNSIGNED),
	{},
};

#undef OF
#define OF struct thread
const struct field thread_fields[] = {
	FIELD(pid, SIGNED),
	FIELD(tid, SIGNED),
	FIELD(comm, TEXT),
	CHOICE(ssbd, controls),
	CHOICE(stibp, controls),
	{},
};

#undef OF
#define OF struct vcpu
static const struct field vcpu_fields[] = {
	FIELD(pid, SIGNED),
	FIELD(tid, SIGNED),
	FIELD(id, SIGNED),
	FIELD(exits, UNSIGNED),
	FIELD(ibrs_exits, UNSIGNED),
	{},
};

#undef OF
#define OF struct guest_counts
static const struct field guest_fields[] = {
	FIELD(attached_ns, UNSIGNED),
	FIELD(time_ns, UNSIGNED, .most = INT64_MAX),
	FIELD(exits, UNSIGNED),
	FIELD(guest_ns, UNSIGNED),
	FIELD(ibrs_min_ns, UNSIGNED),
	FIELD(ibrs_max_ns, UNSIGNED),
	STRUCT("vcpu", vcpu, vcpu_fields),
	{},
};

#undef OF
#define OF struct cpu_sample
const struct field cpu_sample_fields[] = {
	FIELD(watched, BOOLEAN),
	FIELD(traced, BOOLEAN),
	FIELD(partner, SIGNED, .least = -1, .unknown = -1),
	FIELD(time_ns, UNSIGNED, .most = INT64_MAX, .required = true),
	ARRAY(states, state_counts_fields),
	FIELD(state, SIGNED, .least = STATE_UNKNOWN, .most = STATE_RUNNING,
	      .unknown = STATE_UNKNOWN),
	FIELD(open_ns, UNSIGNED, .unknown = (int64_t)NS_UNKNOWN),
	FIELD(has_ticks, BOOLEAN),
	FIELD(idle_ticks, UNSIGNED, .required = true),
	FIELD(user_ticks, UNSIGNED, .required = true),
	FIELD(kernel_ticks, UNSIGNED, .required = true),
	FIELD(guest_ticks, UNSIGNED),
	FIELD(steal_ticks, UNSIGNED),
	STRUCT("guest", guest, guest_fields),
	FIELD(has_run_delay, BOOLEAN),
	FIELD(run_delay_ms, UNSIGNED),
	FIELD(has_cache, BOOLEAN),
	FIELD(cache, UNSIGNED, .required = true),
	STATES(seen_clear),
	STATES(seen_set),
	STRUCT("hardware", hardware, reading_fields),
	FIELD(has_entries, BOOLEAN),
	FIELD(entries, UNSIGNED, .required = true),
	STRUCT("thread", thread, thread_fields),
	{},
};

/* clang-format on */
