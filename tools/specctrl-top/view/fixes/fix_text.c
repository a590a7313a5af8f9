// SPDX-License-Identifier: GPL-2.0-only
/* Each fix in words: what it does and what it costs. Its steps add the commands and their undo. */
#include "lib/text.h"
#include "view/fixes/boot_text.h"
#include "view/fixes/fix_steps.h"
#include "view/fixes/neighbour_fix_text.h"
#include "view/fixes/fix_text.h"

#define PRICE_OF_CLEARING "each wake-up is a little slower, as IBRS is set again"
#define PRICE_OF_C1	  "an idle CPU sleeps in C1, and takes about 2 us to wake"

struct context {
	const struct report *report;
	const struct finding *finding;
	const struct fix *fix;
};

static void allow_deep_state(struct fix_text *text, const struct context *c)
{
	bool everywhere = c->fix->needs_reboot || fix_step(c->fix, SETTING_DMA_LATENCY);
	const char *who = everywhere ? "every CPU" : say_cpus(&c->fix->cpus);
	const char *state = c->finding->present.obstacles.target_name;

	if (!text->text)
		text->text = say("Let %s into %s.", who, state ?: "an idle state that clears IBRS");
	text->price = say("%s may take %ld us to wake", who, c->fix->wake_us);
}

static void use_intel_idle(struct fix_text *text, const struct context *c)
{
	if (fix_step(c->fix, SETTING_BOOT_ADD))
		return;
	text->text =
		fix_step(c->fix, SETTING_FIRMWARE_MWAIT) ?
			"Turn MONITOR/MWAIT on in the firmware's setup, so that intel_idle can "
			"run." :
			NULL;
	allow_deep_state(text, c);
}

static void upgrade_kernel(struct fix_text *text, const struct context *c)
{
	const struct kernel_family *upgrade = c->report->idle->family->upgrade;

	if (c->finding->id == FINDING_SELF_IBRS) {
		text->text = "Move to a current kernel, which keeps IBRS to itself and protects "
			     "processes that ask with STIBP.";
		text->price = say("%s; security: user space is protected only on request",
				  text->price);
	} else if (c->finding->id == FINDING_MSR_DRIFT) {
		text->text = "Update the kernel, and any hypervisor under it: one of them let the "
			     "register drift, and will do so again. First rule out a program that "
			     "writes to /dev/cpu/N/msr.";
	} else if (c->finding->id == FINDING_OFFLINE_IBRS) {
		text->text =
			say("Move to %s or later, which clears IBRS on a CPU that goes offline.",
			    upgrade->name);
	} else {
		text->text = say("Move to %s or later, whose intel_idle can clear IBRS in shallow "
				 "states.",
				 upgrade->name);
		text->price = say("%s; %s", text->price,
				  params_against_intel_idle(c->report->machine) ?
					  PRICE_OF_C1 :
					  PRICE_OF_CLEARING);
	}
}

static void online_sibling(struct fix_text *text, const struct context *c)
{
	bool everywhere = text_is(c->report->machine->smt_control, "off");
	const char *action = everywhere ? "Turn SMT back on" : "Bring the sibling back online";

	if (fix_step(c->fix, SETTING_IBRS_OFF_MODULE))
		text->text =
			say("%s, and have specctrl's ibrs_off module clear IBRS while %s idles.",
			    action, everywhere ? "a sibling" : "it");
	else
		text->text = say("%s, %s can idle with IBRS off.", action,
				 everywhere ? "so that the siblings" : "where it");
	text->price = say("other work may run there unless you keep it off; security: %s",
			  everywhere ? "SMT is on again for every core, which reopens L1TF and MDS "
				       "between siblings" :
				       "SMT is on again for that core");
}

/* Only the trial can tell where a thread may go, and that takes a workload. */
static const char *say_where_to(const struct context *c)
{
	int pid = report_victim(c->report, c->finding->victim)->pid;

	if (c->report->workload && !c->report->seeks_victims)
		return "The finding about its busy sibling says where it can safely go.";
	return say("To learn where it can safely go, name the victim: specctrl-top check -p %s.",
		   pid ? say("%d", pid) : "PID");
}

static void move_work(struct fix_text *text, const struct context *c)
{
	const struct cpu_time *sibling = &c->report->account.cpus[c->finding->sibling];
	const struct vcpu *vcpu = &sibling->guest.vcpu;

	if (!c->fix->nr_steps)
		*text = (struct fix_text){
			text->id,
			say("Steer the sibling's interrupts and kernel work to %s "
			    "(/proc/irq/N/smp_affinity_list).",
			    say_cpus(&c->fix->cpus)),
			"those CPUs take the load",
			.undo = "steer them back",
		};
	else if (c->finding->id == FINDING_GUEST_IBRS)
		text->text = say("Move vCPU %d of pid %d to another core. %s", vcpu->id, vcpu->pid,
				 say_where_to(c));
	else
		text->text = say("Move %s to another core. %s", sibling->thread.comm,
				 say_where_to(c));
}

static void whole_cores(struct fix_text *text, const struct context *c)
{
	struct cpuset core = {};

	cpuset_add(&core, c->finding->victim);
	machine_add_siblings(c->report->machine, &core);
	text->text =
		say("Give the guest whole cores: pin its vCPUs to all of %s (libvirt's vcpupin), "
		    "and run other work elsewhere.",
		    say_cpus(&core));
}

static const struct {
	struct fix_text text;
	void (*adapt)(struct fix_text *text, const struct context *context);
} fixes[NR_FIXES] = {
	[FIX_ALLOW_DEEP_STATE] = { { "allow-deep-state" }, allow_deep_state },
	[FIX_IBRS_OFF_MODULE] = { { "ibrs-off-module",
				    "Have specctrl's ibrs_off module clear IBRS in the shallow "
				    "states.",
				    PRICE_OF_CLEARING
				    "; an NMI during the sleep runs without IBRS, as on "
				    "Linux 6.7" } },
	[FIX_DISABLE_POLL] = { { "disable-poll", "Have the sibling sleep instead of polling." } },
	[FIX_IBRS_OFF] = { { "ibrs-off", "Have intel_idle clear IBRS in its shallow states too.",
			     PRICE_OF_CLEARING } },
	[FIX_USE_INTEL_IDLE] = { { "use-intel-idle",
				   "Let intel_idle run, held to C1 and clearing IBRS there.",
				   PRICE_OF_C1 },
				 use_intel_idle },
	[FIX_FIRMWARE_C6] = { { "firmware-c6", "Turn C6 on in the firmware's setup." },
			      allow_deep_state },
	[FIX_UPGRADE_KERNEL] = { { "upgrade-kernel", NULL, "a new kernel to qualify",
				   .undo = "boot the present kernel" },
				 upgrade_kernel },
	[FIX_RETBLEED_STUFF] = { { "retbleed-stuff",
				   "Replace IBRS with retpolines and call depth tracking.",
				   "security: it makes Retbleed far harder, where IBRS rules it "
				   "out" } },
	[FIX_DEFAULT_MITIGATION] = { { "default-mitigation",
				       "Let the kernel choose the mitigation for this processor.",
				       "security: the kernel's default stands in for the IBRS that "
				       "was asked for" } },
	[FIX_ONLINE_SIBLING] = { { "online-sibling" }, online_sibling },
	[FIX_FIRMWARE_SMT_OFF] = { { "firmware-smt-off",
				     "Turn Hyper-Threading off in the firmware's setup, so that "
				     "the siblings never start.",
				     "SMT cannot be turned on again without a reboot",
				     .undo = "turn it on again there" } },
	[FIX_REWRITE_MSR] = { { "rewrite-msr",
				"Write the kernel's own value back. If the drift returns, update "
				"the kernel or hypervisor.",
				"one interrupt on each CPU; it needs msr-tools and modprobe msr, "
				"and taints the kernel" } },
	[FIX_MOVE_WORK] = { { "move-work", NULL,
			      "it slows its new sibling instead, unless that is idle" },
			    move_work },
	[FIX_WHOLE_CORES] = { { "whole-cores", NULL,
				"fewer cores to share out; the guest's vCPUs still slow each other",
				.undo = "restore the pinning" },
			      whole_cores },
	[FIX_GUEST_IDLE] = { { "guest-idle",
			       "If the guest is idle, let it halt to the host: inside it, drop "
			       "idle=poll and cpuidle-haltpoll; for QEMU, drop -overcommit "
			       "cpu-pm=on.",
			       "the guest wakes more slowly, and may need a restart",
			       .undo = "put those settings back" } },
	[FIX_GUEST_MITIGATION] = { { "guest-mitigation",
				     "Have the guest use another mitigation: boot it with "
				     "retbleed=stuff (Linux 6.2) and without spectre_v2=ibrs, or "
				     "turn on retpolines in Windows.",
				     "a reboot of the guest; security: its Retbleed defence is "
				     "weaker",
				     .undo = "restore the guest's settings, and reboot it" } },
};

/* All but the command, which is for now or for the boot loader. Undoing goes backwards. */
static void add_step(struct fix_text *text, const struct step_text *step)
{
	text->text = say_joined(text->text, " ", step->by_hand);
	text->price = say_joined(text->price, "; ", step->price);
	text->undo_command = say_joined(step->undo_command, "; ", text->undo_command);
	text->undo = say_joined(text->undo, ", and ", step->undo_by_hand);
	text->keep_command = say_joined(text->keep_command, "; ", step->keep_command);
	if (step->lasts && !strstr(text->lasts ?: "", step->lasts))
		text->lasts = say_joined(text->lasts, "; ", step->lasts);
}

static struct fix_text write_fix(const struct report *report, const struct finding *finding,
				 const struct fix *fix)
{
	struct fix_text text = fixes[fix->id].text;
	struct step_text boot;

	if (finding_is_of_neighbours(finding))
		text = neighbour_fix_text(report, finding, fix);
	if (fixes[fix->id].adapt)
		fixes[fix->id].adapt(&text, &(struct context){ report, finding, fix });

	text.boot_add = boot_params_added(fix);
	text.boot_remove = boot_params_removed(report->machine, fix);
	if (!text.undo && (text.boot_add || text.boot_remove))
		text.undo = "boot with the command line as it is now";
	boot = boot_text(report, fix, text.id);
	text.boot_command = boot.command;
	add_step(&text, &boot);

	for (int i = 0; i < fix->nr_steps; i++) {
		struct step_text step = step_text(report, fix, &fix->steps[i]);

		text.command = say_joined(text.command, "; ", step.command);
		add_step(&text, &step);
	}
	text.undo = text.undo ?: text.undo_command;
	return text;
}

/* The fix for a cause that comes and goes is told of the machine as it was while that was there. */
struct fix_text fix_text(const struct report *report, const struct finding *finding,
			 const struct fix *fix)
{
	struct finding past;
	struct report then;

	if (!finding->over || finding->id != FINDING_IDLE_IBRS)
		return write_fix(report, finding, fix);
	then = report_as_it_was(report, finding, &past);
	return write_fix(&then, &past, fix);
}
