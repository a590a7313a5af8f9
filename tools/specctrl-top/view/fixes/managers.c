// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/managers.h"

#include <ctype.h>

#include "lib/text.h"

#define DEFAULT_PERIOD_US 100000

static double cpus_of(const struct cgroup_setting *s)
{
	return (double)s->value / (double)s->quota->period_us;
}

/* A container may make cgroups of its own, as a systemd in it does. Its manager knows none. */
bool is_managed(const struct tenant_cgroup *owner, const char *cgroup)
{
	const char *rest = text_after(cgroup, owner->path) ?: "";

	if (owner->manager == MANAGER_LIBVIRT || !owner->manager)
		return true;
	if (owner->manager == MANAGER_KUBELET && *rest)
		rest = strchrnul(rest + 1, '/');
	return !*rest || (text_is(rest, "/container") &&
			  (owner->manager == MANAGER_PODMAN || owner->manager == MANAGER_KUBELET));
}

/* A slice has no tenant, but is a unit all the same, if only slices lie above it. */
static const char *unit_of(const struct cgroup_setting *s)
{
	const char *name = NULL;

	if (s->owner.manager)
		return s->owner.id;
	for (const char *rest = s->cgroup; *rest == '/';) {
		name = rest + 1;
		rest = strchrnul(name, '/');
		if (rest - name <= (long)strlen(".slice") ||
		    !text_after(rest - strlen(".slice"), ".slice"))
			return NULL;
	}
	return name;
}

static const char *set_property(const char *unit, const char *name, const char *value)
{
	return say("systemctl set-property %s%s %s=%s", *unit == '-' ? "-- " : "", say_quoted(unit),
		   name, value);
}

/*
 * The drop-in that set-property leaves would override the unit's own file for good. And the kernel
 * lets no cpuset that has threads be emptied, so that is first given all that it inherited.
 */
static struct step_text by_systemd(const struct cgroup_setting *s)
{
	const char *unit = unit_of(s), *name, *command;

	if (!unit || (s->setting == SETTING_CPUSET && !s->is_unified))
		return (struct step_text){};
	if (s->setting == SETTING_CPUSET) {
		command = set_property(unit, name = "AllowedCPUs", s->cpus);
	} else if (s->setting == SETTING_CPU_MAX) {
		command = set_property(unit, name = "CPUQuota", say("%.6g%%", 100 * cpus_of(s)));
	} else {
		name = s->quota->is_v1 ? "CPUShares" : "CPUWeight";
		command = set_property(unit, name, say("%ld", s->value));
	}
	if (s->is_default)
		command = say("%s; %s; rm -f %s; systemctl daemon-reload", command,
			      set_property(unit, name, ""),
			      say_quoted(say("/etc/systemd/system.control/%s.d/50-%s.conf", unit,
					     name)));
	return (struct step_text){
		command,
		.lasts = strstr(unit, ".scope") ?
				 "as long as the scope" :
				 "for good: systemd keeps it across restarts and reboots",
	};
}

/* Docker has two settings for a quota, and refuses the one that the container was not made with. */
static const char *engine_command(const struct cgroup_setting *s, const char *engine)
{
	const char *update = say("%s update", engine), *id = say("%.12s", s->owner.id);

	if (s->setting == SETTING_CPUSET)
		return say("%s --cpuset-cpus %s %s", update, s->cpus, id);
	if (s->setting == SETTING_CPU_WEIGHT)
		return say("%s --cpu-shares %ld %s", update, s->value, id);
	if (s->owner.manager == MANAGER_DOCKER && s->quota->period_us == DEFAULT_PERIOD_US)
		return say("%s --cpus %.6g %s 2>/dev/null || %s --cpu-quota %ld %s", update,
			   cpus_of(s), id, update, s->value, id);
	return say("%s --cpu-period %ld --cpu-quota %ld %s", update, s->quota->period_us, s->value,
		   id);
}

/* Under cgroup v2 the runtimes turn shares into a weight in several ways, so no undo is certain. */
static struct step_text by_engine(const struct cgroup_setting *s)
{
	bool is_docker = s->owner.manager == MANAGER_DOCKER;
	const char *engine = is_docker ? "docker" : "podman";

	if (s->setting == SETTING_CPU_WEIGHT && !s->quota->is_v1)
		return (struct step_text){ .by_hand =
						   say("Raise its --cpu-shares in proportion, with "
						       "%s update.",
						       engine) };
	if (s->owner.uid)
		return (struct step_text){ .by_hand = say("As user %d, run %s.", s->owner.uid,
							  engine_command(s, engine)) };
	return (struct step_text){
		engine_command(s, engine),
		.lasts = is_docker ? "as long as the container, through its restarts" :
				     "until the container restarts; from Podman 5.1, as long as it "
				     "exists",
	};
}

/* A pod whose requests equal its limits must stay so. Its own cgroup follows its containers'. */
static struct step_text by_kubelet(const struct cgroup_setting *s)
{
	const char *name = strchr(s->tenant->name, '/'), *amount;
	bool is_guaranteed = !strstr(s->cgroup, "burstable") && !strstr(s->cgroup, "besteffort");

	if (s->setting != SETTING_CPU_MAX)
		return (struct step_text){ .by_hand =
						   "Raise the pod's requests.cpu in proportion." };
	if (!name || !is_plain(s->tenant->name, sizeof(s->tenant->name), "./-") ||
	    !is_plain(s->tenant->container, sizeof(s->tenant->container), "-") ||
	    !isalnum((unsigned char)*s->tenant->name) || !isalnum((unsigned char)name[1]))
		return (struct step_text){ .by_hand = say("Set the container's limits.cpu to %.6g.",
							  cpus_of(s)) };
	amount = say("{\"cpu\": \"%.0fm\"}", 1000 * cpus_of(s));
	return (struct step_text){
		say("kubectl -n %.*s patch pod %s --subresource resize -p '{\"spec\": "
		    "{\"containers\": [{\"name\": \"%s\", \"resources\": {%s\"limits\": %s}}]}}'",
		    (int)(name - s->tenant->name), s->tenant->name, name + 1, s->tenant->container,
		    is_guaranteed ? say("\"requests\": %s, ", amount) : "", amount),
		.lasts = "as long as the pod, and it takes Kubernetes 1.33; for good, set "
			 "limits.cpu in the pod's Deployment or other owner",
	};
}

/* libvirt refuses --config for a transient domain, before it has changed anything. */
const char *say_virsh(const char *arguments)
{
	return say("virsh %s --live --config 2>/dev/null || virsh %s --live", arguments, arguments);
}

static struct step_text by_libvirt(const struct cgroup_setting *s)
{
	const char *parameter = s->setting == SETTING_CPU_WEIGHT ? "cpu_shares" :
				s->owner.vcpu != NO_VCPU	 ? "vcpu_quota" :
				strstr(s->cgroup, "/emulator")	 ? "emulator_quota" :
				strstr(s->cgroup, "/iothread")	 ? "iothread_quota" :
								   "global_quota";

	return (struct step_text){
		say_virsh(say("schedinfo %s %s=%ld", s->owner.id, parameter, s->value)),
		.lasts = LIBVIRT_KEEPS_IT,
	};
}

static struct step_text by_proxmox(const struct cgroup_setting *s)
{
	const char *set = say("%s set %s", s->owner.manager == MANAGER_PROXMOX_LXC ? "pct" : "qm",
			      s->owner.id);

	if (s->setting == SETTING_CPUSET)
		return (struct step_text){
			.by_hand = "Proxmox chooses a container's CPUs itself: raise "
				   "its cores, or set lxc.cgroup2.cpuset.cpus."
		};
	return (struct step_text){
		s->setting == SETTING_CPU_MAX ? say("%s --cpulimit %.6g", set, cpus_of(s)) :
						say("%s --cpuunits %ld", set, s->value),
		.lasts = "for good: Proxmox keeps it in the guest's configuration",
	};
}

/* No manager has a setting for a burst, and so none puts it back. */
struct step_text managed_step(const struct cgroup_setting *setting)
{
	static struct step_text (*const managers[NR_TENANT_MANAGERS])(
		const struct cgroup_setting *) = {
		[MANAGER_NONE] = by_systemd,	    [MANAGER_SYSTEMD] = by_systemd,
		[MANAGER_DOCKER] = by_engine,	    [MANAGER_PODMAN] = by_engine,
		[MANAGER_KUBELET] = by_kubelet,	    [MANAGER_LIBVIRT] = by_libvirt,
		[MANAGER_PROXMOX_LXC] = by_proxmox, [MANAGER_PROXMOX_QEMU] = by_proxmox,
	};

	if (setting->setting == SETTING_CPU_BURST || !managers[setting->owner.manager] ||
	    !is_managed(&setting->owner, setting->cgroup))
		return (struct step_text){};
	return managers[setting->owner.manager](setting);
}
