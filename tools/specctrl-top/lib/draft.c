// SPDX-License-Identifier: GPL-2.0-only
#include "lib/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/fail.h"

#define BLOCK_SIZE (64 << 10)

/* Memory will do where @folder is read-only, or its file system lacks O_TMPFILE. */
static int open_nameless(const char *folder)
{
	int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	return fd >= 0 ? fd : memfd_create("specctrl-top", MFD_CLOEXEC);
}

static int copy_rest(int from, int to)
{
	char block[BLOCK_SIZE];
	ssize_t size;

	while ((size = TEMP_FAILURE_RETRY(read(from, block, sizeof(block)))) > 0) {
		for (ssize_t done = 0, count; done < size; done += count) {
			count = TEMP_FAILURE_RETRY(write(to, block + done, size - done));
			if (count < 0)
				return errno;
		}
	}
	return size ? errno : 0;
}

int draft_open(struct draft *draft, const char *path)
{
	struct stat status;
	char *copy;

	*draft = (struct draft){ open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666), -1 };
	if (draft->fd < 0 || fstat(draft->fd, &status))
		return errno;
	if (!S_ISREG(status.st_mode) || !status.st_size)
		return 0;

	copy = must(strdup(path));
	*draft = (struct draft){ open_nameless(dirname(copy)), draft->fd };
	free(copy);
	return draft->fd < 0 ? errno : 0;
}

int draft_copy(const struct draft *draft, int fd)
{
	lseek(draft->fd, 0, SEEK_SET);
	return copy_rest(draft->fd, fd);
}

/* The room is taken first, so that a full disk leaves the old contents whole. */
static int overwrite(const struct draft *draft, int target)
{
	off_t size = lseek(draft->fd, 0, SEEK_END);

	if (size && fallocate(target, FALLOC_FL_KEEP_SIZE, 0, size) && errno != EOPNOTSUPP)
		return errno;
	return draft_copy(draft, target) ?: ftruncate(target, size) ? errno : 0;
}

int draft_publish(struct draft *draft)
{
	sigset_t all, old_mask;
	int err;

	if (!draft_is_pending(draft))
		return 0;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old_mask);
	err = overwrite(draft, draft->target);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	if (err)
		return err;

	dup3(draft->target, draft->fd, O_CLOEXEC);
	close(draft->target);
	draft->target = -1;
	return 0;
}

int spool_pipe(int fd, const char *name)
{
	int file = open_nameless(getenv("TMPDIR") ?: "/var/tmp");

	errno = file < 0 ? errno : copy_rest(fd, file);
	if (errno)
		fail(EX_DATAERR, "cannot keep a copy of %s to find the times in: %m; name a file",
		     name);
	close(fd);
	lseek(file, 0, SEEK_SET);
	return file;
}
