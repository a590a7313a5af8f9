// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/boot_text.h"

#include "view/fixes/tuned_text.h"

#define MCO  "machineconfiguration.openshift.io"
#define NODE "\"${NODE:-$(uname -n)}\""

/* Either list of words may be NULL. */
struct change {
	const char *id;
	const char *remove, *add;
};

const char *boot_params_added(const struct fix *fix)
{
	const char *words = NULL;

	for (const struct step *step = fix->steps; step < fix->steps + fix->nr_steps; step++) {
		if (step->setting != SETTING_BOOT_ADD)
			continue;
		words = say_joined(words, " ",
				   say("%s=%s", boot_param_names[step->which],
				       step->which == BOOT_RETBLEED ? "stuff" :
								      say("%ld", step->value)));
	}
	return words;
}

const char *boot_params_removed(const struct machine *machine, const struct fix *fix)
{
	const struct step *removal = fix_step(fix, SETTING_BOOT_REMOVE);

	return removal ? say_params(machine, removal->which) : NULL;
}

/* Each of @words between @before and @after, all run together. */
static const char *each_word(const char *before, const char *words, const char *after)
{
	const char *text = "";

	for (int length; words && *words; words += length + !!words[length]) {
		length = (int)strcspn(words, " ");
		text = say("%s%s%.*s%s", text, before, length, words, after);
	}
	return text;
}

static const char *grubby(const char *remove, const char *add)
{
	return say("grubby --update-kernel=ALL%s%s",
		   remove ? say(" --remove-args=%s", say_quoted(remove)) : "",
		   add ? say(" --args=%s", say_quoted(add)) : "");
}

static const char *update_bootloader(const char *remove, const char *add)
{
	return say("%s%supdate-bootloader --config",
		   each_word("update-bootloader --del-option ", remove, " && "),
		   each_word("update-bootloader --add-option ", add, " && "));
}

static const char *rpm_ostree(const char *remove, const char *add)
{
	return say("rpm-ostree kargs%s%s", each_word(" --delete=", remove, ""),
		   each_word(" --append=", add, ""));
}

static const char *filter_variable(const char *name, const char *remove)
{
	return say("'%s=$(echo \" $%s \" | sed%s)'", name, name,
		   each_word(" -e \"s/ ", remove, " / /\""));
}

/* A file that is read last works wherever the parameters were set, and its removal is the undo. */
static struct step_text update_grub(const struct change *change)
{
	const char *file = say("/etc/default/grub.d/zz-specctrl-%s.cfg", change->id), *lines = NULL;

	if (change->remove)
		lines = say("%s %s", filter_variable("GRUB_CMDLINE_LINUX", change->remove),
			    filter_variable("GRUB_CMDLINE_LINUX_DEFAULT", change->remove));
	if (change->add)
		lines = say_joined(lines, " ",
				   say("'GRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX %s\"'",
				       change->add));
	return (struct step_text){
		say("mkdir -p /etc/default/grub.d && printf '%%s\\n' %s > %s && update-grub", lines,
		    file),
		say("rm %s && update-grub", file),
	};
}

static const char *mco_object(const char *kind, const char *name, const char *spec)
{
	return say("'{\"apiVersion\": \"" MCO "/v1\", \"kind\": \"%s\", \"metadata\": {\"name\": "
		   "\"%s\", \"labels\": {\"" MCO "/role\": \"%s\"}}, \"spec\": {%s}}'",
		   kind, name, name, spec);
}

/*
 * A MachineConfig reboots every node of its pool, so this node gets a pool of its own. That may be
 * done only from the worker pool: a node can be in one custom pool, and a master in none.
 */
static const char *join_new_pool(const char *pool, const char *arguments)
{
	const char *config = say("\"kernelArguments\": [%s]",
				 each_word(", \"", arguments, "\"") + strlen(", "));
	const char *members =
		say("\"machineConfigSelector\": {\"matchExpressions\": [{\"key\": \"" MCO
		    "/role\", \"operator\": \"In\", \"values\": [\"worker\", \"%s\"]}]}, "
		    "\"nodeSelector\": {\"matchLabels\": {\"node-role.kubernetes.io/%s\": \"\"}}",
		    pool, pool);

	return say("oc get node " NODE " -o yaml | "
		   "grep -Eq '/desiredConfig: rendered-worker-[0-9a-f]{32}$' && "
		   "printf '%%s\\n' %s %s | oc apply -f - && "
		   "oc label node " NODE " node-role.kubernetes.io/%s=",
		   mco_object("MachineConfig", pool, config),
		   mco_object("MachineConfigPool", pool, members), pool);
}

/* A MachineConfig can add arguments, but cannot take away those of another. */
static struct step_text openshift(const struct change *change)
{
	const char *pool = say("specctrl-%s", change->id);

	if (change->remove)
		return (struct step_text){
			.by_hand =
				"Change the kernel's arguments where they are set: in the "
				"PerformanceProfile (additionalKernelArgs, workloadHints), or in "
				"a MachineConfig's kernelArguments.",
			.price = "OpenShift then drains and reboots every node that those cover",
		};
	return (struct step_text){
		join_new_pool(pool, change->add),
		say("oc label node " NODE " node-role.kubernetes.io/%s-", pool),
		"The command gives this node a pool of its own; set NODE to its name if you run it "
		"elsewhere. It does nothing unless the node is in the worker pool: for another, "
		"add the argument to that pool's PerformanceProfile or MachineConfig.",
		say("once the pool's last node is back among the workers, oc delete "
		    "machineconfig,machineconfigpool %s",
		    pool),
		"OpenShift at once drains and reboots this node, and no other",
	};
}

static struct step_text by_system(enum boot_tool tool, const struct change *change)
{
	/* These are undone by the opposite change. */
	static const char *(*const editors[])(const char *remove, const char *add) = {
		[BOOT_TOOL_GRUBBY] = grubby,
		[BOOT_TOOL_UPDATE_BOOTLOADER] = update_bootloader,
		[BOOT_TOOL_RPM_OSTREE] = rpm_ostree,
	};

	switch (tool) {
	case BOOT_TOOL_UNKNOWN:
		return (struct step_text){};
	case BOOT_TOOL_UPDATE_GRUB:
		return update_grub(change);
	case BOOT_TOOL_OPENSHIFT:
		return openshift(change);
	default:
		return (struct step_text){ editors[tool](change->remove, change->add),
					   editors[tool](change->add, change->remove) };
	}
}

/* Those that tuned does not add; and those given twice, as the boot loader may have the other. */
static unsigned int boot_loader_params(const struct machine *machine, const struct fix *fix)
{
	const struct step *removal = fix_step(fix, SETTING_BOOT_REMOVE);
	unsigned int params = removal ? removal->which : 0;

	for (int id = 0; id < NR_BOOT_PARAMS; id++)
		if (machine->tuned.boot_params & BIT(id) && !strchr(machine->boot[id].typed, ' '))
			params &= ~BIT(id);
	return params;
}

struct step_text boot_text(const struct report *report, const struct fix *fix, const char *id)
{
	const struct machine *machine = report->machine;
	unsigned int params = boot_loader_params(machine, fix);
	struct change change = { id, say_params(machine, params), boot_params_added(fix) };
	struct step_text text = {}, tuned;

	if (machine->boot_tool == BOOT_TOOL_OPENSHIFT)
		change.remove = boot_params_removed(machine, fix);
	if ((change.remove || change.add) && params_are_plain(machine, params))
		text = by_system(machine->boot_tool, &change);
	if (!tuned_boot_params(machine, fix) || machine->boot_tool == BOOT_TOOL_OPENSHIFT)
		return text;

	tuned = tuned_boot_text(report, fix);
	if (!tuned.command)
		return tuned;
	if ((change.remove || change.add) && !text.command)
		tuned.by_hand = say("%s Make the rest of the change in the boot loader.",
				    tuned.by_hand);
	tuned.command = say_joined(tuned.command, " && ", text.command);
	tuned.undo_command = say_joined(text.undo_command, " && ", tuned.undo_command);
	return tuned;
}
