// SPDX-License-Identifier: GPL-2.0-only
/* spec_ctrl_msrs.ko shows each CPU's SPEC_CTRL and how it idles. It changes nothing. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#include "files.h"
#include "follow_ibrs_off.h"
#include "idle_effect.h"
#include "idle_probe.h"
#include "mode.h"
#include "msr_reading.h"

static int __init spec_ctrl_msrs_init(void)
{
	int err;

	mode_detect();
	idle_effect_init();
	if (!has_spec_ctrl())
		pr_info("this processor has no SPEC_CTRL register; counting idle entries only\n");
	reading_take_all();

	err = ibrs_off_follow();
	if (err)
		return err;
	err = idle_probe_attach();
	if (err)
		goto unfollow;
	err = cpu_files_create();
	if (err)
		goto detach;
	err = table_files_create();
	if (err)
		goto remove;
	return 0;

remove:
	cpu_files_remove();
detach:
	idle_probe_detach();
unfollow:
	ibrs_off_unfollow();
	return err;
}

static void __exit spec_ctrl_msrs_exit(void)
{
	table_files_remove();
	cpu_files_remove();
	idle_probe_detach();
	ibrs_off_unfollow();
}

module_init(spec_ctrl_msrs_init);
module_exit(spec_ctrl_msrs_exit);

MODULE_DESCRIPTION("Show each CPU's SPEC_CTRL, and whether it holds IBRS while idle");
MODULE_LICENSE("GPL");
