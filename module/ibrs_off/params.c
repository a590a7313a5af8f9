// SPDX-License-Identifier: GPL-2.0-only
/* A switch only changes a mask that the enter function reads, so it disturbs no other CPU. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>

#include "enter.h"
#include "params.h"

static DEFINE_MUTEX(params_lock);
static bool enabled = true;
static struct cpumask selected_cpus = { CPU_BITS_ALL };
static unsigned long covered_states;
static unsigned long changes;
static bool started; /* parameters are also set before init, which may yet refuse */
static struct cpumask scratch;

static void apply(void)
{
	const struct cpumask *wanted = enabled ? &selected_cpus : cpu_none_mask;

	lockdep_assert_held(&params_lock);
	if (!started)
		return;
	cpumask_xor(&scratch, &coverage.cpus, wanted);
	cpumask_copy(&coverage.cpus, wanted);
	reenter_idle(&scratch);
	changes++;

	cpumask_and(&scratch, &scratch, wanted);
	cpumask_and(&scratch, &scratch, cpu_present_mask);
	if (cpumask_andnot(&scratch, &scratch, cpu_online_mask))
		pr_info_ratelimited("leaving CPUs %*pbl alone for as long as they are offline\n",
				    cpumask_pr_args(&scratch));
}

void params_start(void)
{
	mutex_lock(&params_lock);
	cpumask_and(&selected_cpus, &selected_cpus, cpu_possible_mask);
	started = true;
	apply();
	mutex_unlock(&params_lock);
}

void params_set_states(unsigned long states)
{
	mutex_lock(&params_lock);
	covered_states = states;
	changes++;
	mutex_unlock(&params_lock);
}

static int set_enabled(const char *text, const struct kernel_param *kp)
{
	bool value = true;

	if (text && kstrtobool(text, &value)) {
		pr_err("enabled must be Y or N\n");
		return -EINVAL;
	}
	mutex_lock(&params_lock);
	if (value != enabled) {
		enabled = value;
		apply();
	}
	mutex_unlock(&params_lock);
	return 0;
}

static int set_cpus(const char *text, const struct kernel_param *kp)
{
	int err = 0;

	mutex_lock(&params_lock);
	cpumask_clear(&scratch);
	if (cpulist_parse(text, &scratch) || !cpumask_subset(&scratch, cpu_possible_mask)) {
		pr_err("cpus must be a list, such as 1,3-5, of CPUs among %*pbl\n",
		       cpumask_pr_args(cpu_possible_mask));
		err = -EINVAL;
	} else if (!cpumask_equal(&scratch, &selected_cpus)) {
		cpumask_copy(&selected_cpus, &scratch);
		apply();
	}
	mutex_unlock(&params_lock);
	return err;
}

static int get_cpus(char *page, const struct kernel_param *kp)
{
	int len;

	mutex_lock(&params_lock);
	len = scnprintf(page, PAGE_SIZE, "%*pbl\n", cpumask_pr_args(&selected_cpus));
	mutex_unlock(&params_lock);
	return len;
}

static int get_states(char *page, const struct kernel_param *kp)
{
	unsigned long states = READ_ONCE(covered_states);
	unsigned int index;
	int len = 0;

	for_each_set_bit(index, &states, CPUIDLE_STATE_MAX)
		len += scnprintf(page + len, PAGE_SIZE - len, "%s%u", len ? "," : "", index);
	return len + scnprintf(page + len, PAGE_SIZE - len, "\n");
}

/* A file's mode does not stop a value on modprobe's command line. */
static int set_read_only(const char *text, const struct kernel_param *kp)
{
	pr_err("%s is read-only; the settings are enabled and cpus\n", kp->name);
	return -EINVAL;
}

static const struct kernel_param_ops enabled_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_enabled,
	.get = param_get_bool,
};

static const struct kernel_param_ops cpus_ops = { .set = set_cpus, .get = get_cpus };
static const struct kernel_param_ops states_ops = { .set = set_read_only, .get = get_states };
static const struct kernel_param_ops changes_ops = { .set = set_read_only, .get = param_get_ulong };

module_param_cb(enabled, &enabled_ops, &enabled, 0644);
MODULE_PARM_DESC(enabled, "Clear IBRS in idle (default: Y)");
module_param_cb(cpus, &cpus_ops, NULL, 0644);
MODULE_PARM_DESC(cpus, "The CPUs that do so, as a list (default: all)");
/* The observer finds the coverage here; see coverage.h. */
module_param_cb(states, &states_ops, &coverage, 0444);
MODULE_PARM_DESC(states, "Read-only: the indexes of the idle states covered");
module_param_cb(changes, &changes_ops, &changes, 0444);
MODULE_PARM_DESC(changes, "Read-only: rises whenever another parameter changes");
