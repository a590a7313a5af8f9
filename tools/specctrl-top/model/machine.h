/* SPDX-License-Identifier: GPL-2.0-only */
/* What a machine is and how it is set up, as plain data. All its text is safe to print. */
#ifndef MODEL_MACHINE_H
#define MODEL_MACHINE_H

#include <limits.h>
#include <string.h>

#include "idle_slot.h"
#include "lib/cpuset.h"
#include "model/boot_params.h"
#include "model/mode.h"

#define LATENCY_UNKNOWN (-1L)
#define LATENCY_ANY	LONG_MAX

#define MODEL_SKYLAKE_X 0x55

/* This is the exit latency in each of intel_idle's tables for a processor with legacy IBRS. */
#define C1_LATENCY_US 2

/* States are numbered as cpuidle numbers them; STATE_DEFAULT is idle outside cpuidle. */
#define ALL_STATES (BIT(NR_STATES) - 1)

/* Returns NR_STATES if @mask has none. */
static inline int first_state(unsigned int mask)
{
	return __builtin_ctz(mask | BIT(NR_STATES));
}

#define for_each_state(state, mask)                 \
	for (int state##_left = (int)(mask), state; \
	     (state = first_state(state##_left)) < NR_STATES; state##_left &= state##_left - 1)

/*
 * The other threads of a CPU's core in rising order, offline ones too where the pairing is known.
 */
#define for_each_sibling(sibling, machine, cpu)                                  \
	for (int sibling = machine_next_sibling(machine, cpu, -1); sibling >= 0; \
	     sibling = machine_next_sibling(machine, cpu, sibling))

struct idle_state {
	char name[24];
	char enter[32]; /* the kernel function behind it, where a source could name it */
	long latency_us;
	long residency_us;
	bool mwait;
	bool off_by_default; /* the firmware or a boot parameter had the driver disable it */
	bool from_acpi;	     /* it comes from _CST or _LPI, and not from intel_idle's own table */

	/* Of a saved machine: since boot, summed over the CPUs whose folders were saved. */
	uint64_t time_us;
};

/* intel_idle's "C1_ACPI" and "C1_LPI", and acpi_idle's "LPI-0". */
static inline bool state_name_is_acpi(const char *name)
{
	return strstr(name, "_ACPI") || strstr(name, "LPI");
}

struct cpu {
	int next_sibling;   /* a ring that rises, and leads from the last CPU to the first */
	bool paired;	    /* its core is known: an offline CPU's is not in sysfs */
	enum answer booted; /* it has been online since boot */
	bool has_cpuidle;
	bool unsaved;		 /* its folder was left out of a saved machine */
	unsigned int disabled;	 /* a mask of states */
	unsigned int unreadable; /* the states that may be disabled, for all we know */
	long resume_latency_us;
	uint64_t plug_id; /* changes each time that it comes online */
};

/* Kernels that clear IBRS in more states than upstream's, with no sign of it in sysfs. */
enum vendor_patch {
	PATCH_NONE,
	PATCH_RHEL,
	PATCH_UEK,
};

struct kernel {
	char release[65];
	enum vendor_patch patch;
	enum answer
		has_ibrs_off; /* and so the rest of its series: a true cache, clear when offline */
	enum answer ibrs_off;
	enum answer has_retbleed_stuff;
	enum answer loads_modules;
	enum answer runs_modules; /* it exports what ours need */
	bool wants_signed_modules;
};

/* What ibrs_off.ko publishes. */
struct ibrs_off_module {
	bool loaded;
	bool enabled;
	unsigned int states;
	uint64_t changes;
	struct cpuset cpus;
};

/* The count alone will not do: it starts again when the module is reloaded. */
static inline bool ibrs_off_unchanged(const struct ibrs_off_module *a,
				      const struct ibrs_off_module *b)
{
	return a->loaded == b->loaded && a->changes == b->changes && a->enabled == b->enabled &&
	       cpuset_equal(&a->cpus, &b->cpus);
}

static inline bool ibrs_off_covers(const struct ibrs_off_module *module, int cpu)
{
	return module->enabled && cpuset_has(&module->cpus, cpu);
}

#define MAX_QOS_OWNERS 8

/* The idle governors obey the stricter of these two. Few kernels have the second. */
enum latency_device {
	DEVICE_DMA_LATENCY,
	DEVICE_WAKEUP_LATENCY,
	NR_LATENCY_DEVICES
};

static inline const char *latency_device_path(enum latency_device device)
{
	return device == DEVICE_DMA_LATENCY ? "/dev/cpu_dma_latency" : "/dev/cpu_wakeup_latency";
}

/* A process that has a latency device open. The kernel does not tell what each one asks for. */
struct qos_owner {
	int pid;
	char comm[16];
	char unit[64]; /* its systemd unit, or empty */
	enum latency_device device;
};

/* The limit on wake-up latency that holds for every CPU. */
struct dma_latency {
	long limit_us; /* as it was read, from the device or from turbostat's line in a report */
	enum latency_device device; /* the one that @limit_us is from */
	bool unreadable; /* a report has the limit or its owners, in a file that cannot be read */
	int nr_qos_owners;
	struct qos_owner qos_owners[MAX_QOS_OWNERS];
	char tuned_profile[128];
	/* LATENCY_ANY for no limit; LATENCY_UNKNOWN if an active profile's cannot be worked out. */
	long tuned_limit_us;
};

/* What it takes to change the limit that tuned sets, and to keep the rest of its tuning. */
struct tuned_setup {
	bool stopped;	   /* a profile is chosen, but the daemon is known not to run */
	bool dynamic;	   /* the limit is dynamic tuning's, and holds only under load */
	bool post_loaded;  /* the limit is the post-loaded profile's, which has the last word */
	char folder[64];   /* where local profiles go */
	char section[50];  /* the cpu instance that sets the limit */
	char devices[128]; /* its devices=, unexpanded; empty for all of them */
	unsigned int boot_params; /* a mask of those that the profile puts on the command line */
	unsigned int computed_params; /* those of them that it does not spell out */
};

/* What wrote a per-CPU setting, and will write it again. */
enum owner {
	OWNER_NONE,
	OWNER_TUNED,
	OWNER_CRIO,
	OWNER_UDEV,
};

struct setting_owner {
	enum owner who;
	char file[96]; /* the udev rule */
};

/* How this system's kernel command line is changed. */
enum boot_tool {
	BOOT_TOOL_UNKNOWN,
	BOOT_TOOL_GRUBBY,
	BOOT_TOOL_UPDATE_GRUB,
	BOOT_TOOL_UPDATE_BOOTLOADER,
	BOOT_TOOL_RPM_OSTREE,
	BOOT_TOOL_OPENSHIFT,
};

/* The settings that a saved machine's files may say nothing of, though they look unset. */
enum unsaved {
	UNSAVED_ISOLATED,
	UNSAVED_RESUME_LATENCY,
	UNSAVED_TUNED,
	UNSAVED_MODULES,
};

/* What is read of a saved machine alone, which is never recorded. */
struct saved_facts {
	unsigned int unsaved; /* a mask */
	bool lscpu_is_translated;
	bool ssbd_for_all, ssbd_for_seccomp;
};

/* Who documents that vCPUs which a guest sees on different cores share no real one. */
enum core_promise {
	PROMISE_NONE,
	PROMISE_EC2,
	PROMISE_COMPUTE_ENGINE,
	PROMISE_HYPERV,
	NR_PROMISES
};

/* As JSON and recordings spell them, up to a NULL. */
extern const char *const core_promise_ids[NR_PROMISES + 1];

struct machine {
	bool live;
	enum mode mode;
	char spectre_v2[256];
	bool amd;
	long model; /* of an Intel family 6 CPU; 0 for any other, -1 if unknown */
	enum answer guest;
	enum core_promise core_promise;
	enum answer has_mwait;
	enum answer has_eibrs; /* or AutoIBRS, whether or not the kernel uses it */
	struct kernel kernel;
	struct boot_param boot[NR_BOOT_PARAMS];

	struct cpuset present, online, isolated;
	bool cpus_unlisted; /* @present could not be read, and has only the CPUs that were met */
	char smt_control[16];
	int threads_per_core; /* online ones, as a saved lscpu has it; or 0 */
	int nr_cpus;	      /* one more than the last present CPU */
	struct cpu *cpus;

	char driver[16]; /* "none" for no driver, "" if unknown */
	char governor[16];
	int nr_states;
	struct idle_state states[NR_STATES];
	struct dma_latency dma;
	struct ibrs_off_module ibrs_off_module;

	struct tuned_setup tuned;
	struct setting_owner resume_latency_owner, disable_owner;
	enum boot_tool boot_tool;

	struct saved_facts saved;
	char saved_verdict[12]; /* check's, where it was run on the machine for a report */
	char gaps[640]; /* the files that were needed and could not be read, each with the reason */
};

void machine_copy(struct machine *to, const struct machine *from);
void machine_free(struct machine *machine);

/* The sibling of @cpu that follows @after, which is -1 or a sibling. Returns -1 at the end. */
int machine_next_sibling(const struct machine *machine, int cpu, int after);

/* Makes the ring that @cpu is in rise. */
void machine_sort_siblings(struct machine *machine, int cpu);

/* Puts two CPUs, and the siblings that each has, in one core. */
void machine_pair(struct machine *machine, int a, int b);

/* Adds to @cpus every sibling of theirs. */
void machine_add_siblings(const struct machine *machine, struct cpuset *cpus);

/* Records the kernel's name for a state's enter function, less any offset, suffix or module. */
void machine_name_enter(struct machine *machine, int state, const char *symbol);

bool machine_smt_active(const struct machine *machine);

/* Whether a hypervisor may have invented the topology. */
static inline bool machine_may_hide_siblings(const struct machine *machine)
{
	return machine->guest == YES && !machine->core_promise;
}

bool qos_owner_is_tuned(const struct qos_owner *qos_owner);
bool machine_tuned_is_qos_owner(const struct machine *machine);

/* The limit that tuned asks for: unknown too if it has the device open with no profile in sight. */
long machine_tuned_limit(const struct machine *machine);

/* Whether a state's number means the same in both. */
bool machine_same_states(const struct machine *a, const struct machine *b);

static inline bool machine_driver_is(const struct machine *machine, const char *name)
{
	return !strcmp(machine->driver, name);
}

/* The states that @cpu has, as a mask, whether or not it is allowed into them. */
static inline unsigned int cpu_states(const struct machine *machine, const struct cpu *cpu)
{
	return cpu->has_cpuidle ? BIT(machine->nr_states) - 1 : BIT(STATE_DEFAULT);
}

static inline unsigned int machine_states(const struct machine *machine, int cpu)
{
	return cpu_states(machine, &machine->cpus[cpu]);
}

#endif
