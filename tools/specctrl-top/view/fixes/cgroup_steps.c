// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/cgroup_steps.h"

#include "lib/text.h"
#include "view/fixes/managers.h"
#include "view/words/tenant_text.h"

/* A path that was made printable, or cut short, is not the cgroup's own; nor may one lead out. */
static bool is_exact(const char *path, size_t size)
{
	return !strchr(path, '?') && !strstr(path, "/..") && (!*path || *path == '/') &&
	       strlen(path) < size - 1;
}

/* The path of a cgroup gives only ids. A thread of it may have its tenant's name too. */
static const struct tenant *tenant_in(const struct report *report, const char *cgroup,
				      const struct tenant *otherwise)
{
	const struct placements *all = &report->workload->time->placements;

	for (const struct placement *each = all->list; each < all->list + all->count; each++)
		if (otherwise->kind && each->actor.tenant.kind == otherwise->kind &&
		    (cgroup_is_under(placement_cpu_cgroup(each), cgroup) ||
		     cgroup_is_under(each->group, cgroup)))
			return &each->actor.tenant;
	return otherwise;
}

const char *say_cgroup_owner(const struct report *report, const char *cgroup)
{
	struct tenant_cgroup owner;

	if (!tenant_cgroup_parse(&owner, cgroup) ||
	    (owner.manager == MANAGER_SYSTEMD && !text_is(owner.path, cgroup)))
		return *cgroup ? cgroup : "/";
	return say_tenant(tenant_in(report, cgroup, &owner.tenant));
}

const char *quota_file(const struct quota *quota, enum setting setting)
{
	if (setting == SETTING_CPU_WEIGHT)
		return quota->is_v1 ? "cpu.shares" : "cpu.weight";
	if (setting == SETTING_CPU_BURST)
		return quota->is_v1 ? "cpu.cfs_burst_us" : "cpu.max.burst";
	return quota->is_v1 ? "cpu.cfs_quota_us" : "cpu.max";
}

static const char *write_file(const struct cgroup_setting *s, const char *folder)
{
	const char *value = s->cpus ?: say("%ld", s->value);

	if (s->setting == SETTING_CPU_MAX && !s->quota->is_v1)
		value = say("%s %ld", value, s->quota->period_us);
	return say("echo %s > %s", value,
		   say_quoted(say("%s/%s", folder,
				  s->cpus ? "cpuset.cpus" : quota_file(s->quota, s->setting))));
}

static struct step_text change(const struct cgroup_setting *to, const struct cgroup_setting *back,
			       const char *folder)
{
	struct step_text text = managed_step(to);

	if (!is_exact(to->cgroup, CGROUP_PATH_SIZE) || !is_exact(folder, CGROUP_FOLDER_SIZE))
		text = (struct step_text){ .by_hand = "Its path cannot be written in a command." };
	if (text.by_hand)
		text.undo_by_hand = "put the old value back in the same way";
	else if (text.command)
		text.undo_command = managed_step(back).command;
	else
		text = (struct step_text){
			write_file(to, folder),
			write_file(back, folder),
			.lasts =
				to->owner.manager && to->setting != SETTING_CPU_BURST ?
					"until its manager writes that file again, or restarts it" :
					"as long as the cgroup",
		};
	return text;
}

static void find_owner(const struct report *report, struct cgroup_setting *setting)
{
	tenant_cgroup_parse(&setting->owner, setting->cgroup);
	setting->tenant = tenant_in(report, setting->cgroup, &setting->owner.tenant);
}

/* The kernel lets no cpuset that has threads be emptied, so one that was gets what it inherited. */
struct step_text cpuset_step_text(const struct report *report, const struct fix *fix,
				  const struct step *step)
{
	const struct placements *all = &report->workload->time->placements;
	const struct placement *placement = &all->list[step->which];
	struct cgroup_setting back, to = {
		.setting = SETTING_CPUSET,
		.cgroup = placement->group,
		.cpus = say_list(&fix->cpus),
		.is_unified = all->survey.has_unified_cpusets,
	};

	find_owner(report, &to);
	back = to;
	back.is_default = cpuset_empty(&placement->group_cpus);
	back.cpus = say_list(back.is_default ? &placement->permitted : &placement->group_cpus);
	return change(&to, &back, placement->group_folder);
}

/* One command of a container's manager changes all of that container's cgroups. */
static bool is_done_by_a_later_step(const struct placements *all, const struct fix *fix,
				    const struct step *step, const struct tenant_cgroup *owner)
{
	return step + 1 < fix->steps + fix->nr_steps &&
	       (owner->manager == MANAGER_KUBELET || owner->manager == MANAGER_PODMAN) &&
	       cgroup_is_under(all->quotas[step[1].which].cgroup, owner->path) &&
	       is_managed(owner, all->quotas[step[1].which].cgroup);
}

struct step_text quota_step_text(const struct report *report, const struct fix *fix,
				 const struct step *step)
{
	const struct placements *all = &report->workload->time->placements;
	const struct quota *quota = &all->quotas[step->which];
	struct cgroup_setting back, to = {
		.setting = step->setting,
		.cgroup = quota->cgroup,
		.quota = quota,
		.value = step->value,
	};

	find_owner(report, &to);
	if (is_done_by_a_later_step(all, fix, step, &to.owner))
		return (struct step_text){};
	back = to;
	back.value = step->was;
	back.is_default = step->setting == SETTING_CPU_WEIGHT &&
			  step->was == quota_default_weight(quota);
	return change(&to, &back,
		      *quota->folder ? quota->folder : say(CGROUP_MOUNT "%s", quota->cgroup));
}
