// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/setting.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

#include "lib/fail.h"
#include "probe/describe.h"

bool setting_write(const char *path, const char *value)
{
	FILE *file = fopen(path, "we");

	if (!file)
		return false;
	fprintf(file, "%s\n", value);
	return !fclose(file);
}

void setting_lock(const char *path, const char *what)
{
	int lock = open(path, O_WRONLY | O_CLOEXEC);

	if (lock < 0)
		fail(EX_OSERR, "cannot switch %s (%m): measure needs root for that", what);
	if (flock(lock, LOCK_EX | LOCK_NB))
		fail(EX_OSERR, "another measure is switching %s; wait for it to end", what);
}

void setting_read_locked(struct machine *machine)
{
	struct root *root = root_open(NULL);

	machine_read(machine, root);
	root_close(root);
}
