/* SPDX-License-Identifier: GPL-2.0-only */
/* User space sees the table in debugfs, and a directory for each CPU in sysfs. */
#ifndef SPECCTRL_FILES_H
#define SPECCTRL_FILES_H

int table_files_create(void);
void table_files_remove(void);

int cpu_files_create(void);
void cpu_files_remove(void);

#endif
