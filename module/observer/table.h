/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of the debugfs files: a header, then an aligned line for each present CPU. */
#ifndef SPECCTRL_TABLE_H
#define SPECCTRL_TABLE_H

#include <linux/seq_file.h>

int table_show(struct seq_file *m, void *unused);

#endif
