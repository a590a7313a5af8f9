// SPDX-License-Identifier: GPL-2.0-only
/* Finds ibrs_off.ko's coverage, and lets go of it before that module is freed. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/tracepoint.h>

#include "follow_ibrs_off.h"

const struct coverage __rcu *ibrs_off_coverage __read_mostly;
static DEFINE_MUTEX(coverage_lock);

static const struct coverage *coverage_of(const struct module *mod)
{
	unsigned int i;

	for (i = 0; i < mod->num_kp; i++) {
		const struct coverage *coverage = mod->kp[i].arg;

		if (!strcmp(mod->kp[i].name, COVERAGE_PARAM) && coverage &&
		    coverage->magic == COVERAGE_MAGIC)
			return coverage;
	}
	pr_warn_once("%s is from another release, so idle_entries_ibrs ignores it; rebuild both\n",
		     mod->name);
	return NULL;
}

static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *mod = data;

	if (strcmp(mod->name, COVERAGE_MODULE))
		return NOTIFY_DONE;

	mutex_lock(&coverage_lock);
	rcu_assign_pointer(ibrs_off_coverage,
			   state == MODULE_STATE_GOING ? NULL : coverage_of(mod));
	mutex_unlock(&coverage_lock);
	if (state == MODULE_STATE_GOING) {
		synchronize_rcu();
		/* Some kernels run the idle probe where plain RCU is not watching. */
		tracepoint_synchronize_unregister();
	}
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

/*
 * A module's kobject keeps its memory without making rmmod fail. It leaves the kset after the
 * notifiers have heard that it is going, and by then its state says so.
 */
static void find_loaded(void)
{
	struct kobject *kobj = kset_find_obj(THIS_MODULE->mkobj.kobj.kset, COVERAGE_MODULE);
	const struct module *mod;

	if (!kobj)
		return;
	mod = container_of(kobj, struct module_kobject, kobj)->mod;
	mutex_lock(&coverage_lock);
	if (mod && (mod->state == MODULE_STATE_LIVE || mod->state == MODULE_STATE_COMING))
		rcu_assign_pointer(ibrs_off_coverage, coverage_of(mod));
	mutex_unlock(&coverage_lock);
	kobject_put(kobj);
}

int __init ibrs_off_follow(void)
{
	int err = register_module_notifier(&module_notifier);

	if (err)
		pr_err("cannot follow module loads: error %d\n", err);
	else
		find_loaded();
	return err;
}

void ibrs_off_unfollow(void)
{
	unregister_module_notifier(&module_notifier);
}
