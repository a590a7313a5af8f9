// SPDX-License-Identifier: GPL-2.0-only
/* spec_ctrl_msrs.ko shows each CPU's SPEC_CTRL and how it idles. It changes nothing. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#include "clearing.h"
#include "files.h"
#include "mode.h"
#include "reading.h"
#include "remedy.h"
#include "watch.h"

static int __init spec_ctrl_msrs_init(void)
{
	int err;

	mode_detect();
	clearing_detect();
	if (!has_spec_ctrl())
		pr_info("this processor has no SPEC_CTRL register; counting idle entries only\n");
	reading_take_all();

	err = remedy_follow();
	if (err)
		return err;
	err = watch_start();
	if (err)
		goto unfollow;
	err = cpu_files_create();
	if (err)
		goto stop;
	err = table_files_create();
	if (err)
		goto remove;
	return 0;

remove:
	cpu_files_remove();
stop:
	watch_stop();
unfollow:
	remedy_unfollow();
	return err;
}

static void __exit spec_ctrl_msrs_exit(void)
{
	table_files_remove();
	cpu_files_remove();
	watch_stop();
	remedy_unfollow();
}

module_init(spec_ctrl_msrs_init);
module_exit(spec_ctrl_msrs_exit);

MODULE_DESCRIPTION("Show each CPU's SPEC_CTRL, and whether it holds IBRS while idle");
MODULE_LICENSE("GPL");
