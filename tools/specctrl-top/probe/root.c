// SPDX-License-Identifier: GPL-2.0-only
#include "probe/root.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/saved/unpack.h"

#define MAX_LINKS 40

struct root {
	int directory;		 /* of no use for an archive */
	struct tarball *tarball; /* NULL for a directory */
	bool is_slash;		 /* nothing lies outside it, so the kernel may follow links */
	bool live;
	char name[PATH_MAX];
	char path[PATH_MAX];
	char *text;
	size_t capacity;
};

static ssize_t read_link(struct root *root, const char *path, char *target, size_t size)
{
	const struct tarball_entry *entry;

	if (!root->tarball)
		return readlinkat(root->directory, path, target, size);
	entry = tarball_find(root->tarball, path);
	if (!entry || entry->type != S_IFLNK)
		return -1;
	memcpy(target, entry->data, MIN(entry->size, size));
	return (ssize_t)MIN(entry->size, size);
}

/* Follows the links in root->path as the kernel would if the root were a chroot. */
static bool resolve(struct root *root, char done[PATH_MAX], bool follow_last)
{
	char todo[PATH_MAX], target[PATH_MAX], *rest = todo, *name;
	size_t length = 0;
	int links = 0;

	snprintf(root->is_slash ? done : todo, PATH_MAX, "%s", root->path);
	if (root->is_slash)
		return true;

	errno = ELOOP;
	for (*done = '\0'; (name = strsep(&rest, "/")); done[length] = '\0') {
		size_t parent = length;
		ssize_t size;

		if (text_is(name, "..")) {
			while (length && done[--length] != '/')
				;
			continue;
		}
		if (!*name || text_is(name, "."))
			continue;
		if (length + strlen(name) + 2 > PATH_MAX)
			return false;
		length += sprintf(done + length, "%s%s", length ? "/" : "", name);

		size = rest || follow_last ? read_link(root, done, target, sizeof(target)) : 0;
		if (size <= 0)
			continue;
		errno = ELOOP;
		if (++links > MAX_LINKS || size + (rest ? strlen(rest) : 0) + 2 > PATH_MAX)
			return false;
		sprintf(target + size, "/%s", rest ?: "");
		rest = memcpy(todo, target, strlen(target) + 1);
		length = *todo == '/' ? 0 : parent;
	}
	return true;
}

static int open_path(struct root *root, int flags)
{
	char path[PATH_MAX] = "";
	int fd;

	if (root->tarball) {
		errno = ENOENT;
		return -1;
	}
	if (!resolve(root, path, true))
		return -1;
	/* O_NONBLOCK, or a FIFO in a saved tree would hang us. */
	fd = openat(root->directory, *path ? path : ".",
		    flags | O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0 && errno == ENOTDIR)
		errno = ENOENT;
	return fd;
}

static void reserve(struct root *root, size_t size)
{
	if (size < root->capacity)
		return;
	root->capacity = 2 * size;
	root->text = must(realloc(root->text, root->capacity));
}

static ssize_t load_file(struct root *root, ssize_t most)
{
	int fd = open_path(root, 0);
	ssize_t size = 0, got = 0;
	struct stat status = {};

	if (fd < 0)
		return -1;
	/* A live machine's usual files are the kernel's, and need no looking at first. */
	if ((!root->live || most < MAX_FILE) &&
	    (fstat(fd, &status) || !S_ISREG(status.st_mode) || status.st_size > most)) {
		close(fd);
		errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
		return -1;
	}
	do {
		size += got;
		reserve(root, size + 65536);
		got = read(fd, root->text + size, root->capacity - size - 1);
	} while (got > 0 && size <= most);
	if (got >= 0)
		errno = EFBIG;
	close(fd);
	return got < 0 || size > most ? -1 : size;
}

static ssize_t load_entry(struct root *root)
{
	const struct tarball_entry *entry;
	char path[PATH_MAX];

	if (!resolve(root, path, true))
		return -1;
	entry = tarball_find(root->tarball, path);
	if (!entry || entry->error) {
		errno = entry ? entry->error : ENOENT;
		return -1;
	}
	reserve(root, entry->size + 1);
	memcpy(root->text, entry->data, entry->size);
	return (ssize_t)entry->size;
}

/* All that we read is ASCII, so dropping each NUL also decodes UTF-16. */
static char *clean(char *text, size_t size)
{
	static const char *const marks[] = { "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff" };
	size_t length = 0;

	for (size_t i = 0; i < size; i++)
		if (text[i] && text[i] != '\r')
			text[length++] = text[i];
	text[length] = '\0';

	for_each_entry(mark, marks)
		if (text_after(text, *mark))
			text += strlen(*mark);
	return text_trim(text);
}

static char *read_text(struct root *root, ssize_t most)
{
	ssize_t size = root->tarball ? load_entry(root) : load_file(root, most);
	char *text;

	if (size < 0)
		return NULL;
	text = clean(root->text, size);
	errno = ENODATA;
	return *text ? text : NULL;
}

char *root_read(struct root *root, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(root->path, sizeof(root->path), format, args);
	va_end(args);
	return read_text(root, MAX_FILE);
}

char *root_read_within(struct root *root, ssize_t most, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(root->path, sizeof(root->path), format, args);
	va_end(args);
	return read_text(root, most);
}

mode_t root_type(struct root *root, const char *format, ...)
{
	char path[PATH_MAX];
	struct stat status;
	va_list args;

	va_start(args, format);
	vsnprintf(root->path, sizeof(root->path), format, args);
	va_end(args);

	if (!resolve(root, path, false))
		return 0;
	if (root->tarball) {
		errno = ENOENT;
		return tarball_type(root->tarball, path);
	}
	if (!fstatat(root->directory, path, &status, AT_SYMLINK_NOFOLLOW))
		return status.st_mode & S_IFMT;
	if (errno == ENOTDIR)
		errno = ENOENT;
	return 0;
}

const char *root_name(const struct root *root)
{
	return root->name;
}

const char *root_last_path(const struct root *root)
{
	return root->path;
}

int root_open_file(struct root *root, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(root->path, sizeof(root->path), format, args);
	va_end(args);
	return open_path(root, 0);
}

int root_list(struct root *root, const char *directory, void (*visit)(const char *name, void *arg),
	      void *arg)
{
	char path[PATH_MAX];
	struct dirent *entry;
	int fd, count = 0;
	DIR *stream;

	snprintf(root->path, sizeof(root->path), "%s", directory);
	if (root->tarball) {
		if (!resolve(root, path, true))
			return 0;
		errno = ENOENT;
		return tarball_list(root->tarball, path, visit, arg);
	}

	fd = open_path(root, O_DIRECTORY);
	if (fd < 0)
		return 0;
	stream = must(fdopendir(fd));
	while ((entry = readdir(stream))) {
		if (entry->d_name[0] == '.')
			continue;
		count++;
		if (visit)
			visit(entry->d_name, arg);
	}
	closedir(stream);
	errno = ENOENT;
	return count;
}

static bool is_mounted(struct root *root, const char *path, long type)
{
	int fd = root_open_file(root, "%s", path);
	struct statfs status;
	bool mounted;

	if (fd < 0)
		return false;
	mounted = !fstatfs(fd, &status) && status.f_type == type;
	close(fd);
	return mounted;
}

/* Takes over @fd, which is the root's folder or its archive. */
static void adopt(struct root *root, int fd)
{
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		fail(EX_DATAERR, "cannot open %s: %m", root->name);
	root->directory = fd;
	if (S_ISDIR(status.st_mode))
		return;
	root->tarball = unpack_file(root->name, fd);
	close(fd);
}

void root_enter(struct root *root, const char *path)
{
	struct tarball *outer = root->tarball;
	size_t length = strlen(root->name);
	int directory = root->directory;

	while (length && root->name[length - 1] == '/')
		root->name[--length] = '\0';
	text_add(root->name, "", "/%s", path);
	text_make_printable(root->name + length);

	if (!outer) {
		adopt(root, root_open_file(root, "%s", path));
		close(directory);
	} else if (tarball_type(outer, path) == S_IFREG) {
		root->tarball = unpack_entry(root->name, tarball_find(outer, path));
		tarball_free(outer);
	} else {
		tarball_enter(outer, path);
	}
}

struct root *root_open(const char *path)
{
	struct root *root = must_calloc(1, sizeof(*root));

	root->is_slash = !path;
	if (path && text_is(path, "-")) {
		text_set(root->name, "the input");
		root->tarball = unpack_file(root->name, STDIN_FILENO);
		return root;
	}
	snprintf(root->name, sizeof(root->name), "%s", path ?: "/");
	adopt(root, open(root->name, O_RDONLY | O_CLOEXEC | O_NOCTTY));

	root->live = is_mounted(root, CPU_DIR, SYSFS_MAGIC) &&
		     is_mounted(root, "proc", PROC_SUPER_MAGIC);
	if (!path && !root->live)
		fail(EX_OSERR,
		     "/sys and /proc must be mounted; in a container, try check --root /host");
	return root;
}

void root_close(struct root *root)
{
	if (root->tarball)
		tarball_free(root->tarball);
	else
		close(root->directory);
	free(root->text);
	free(root);
}

int root_own_pid(struct root *root)
{
	char target[16] = "";

	read_link(root, "proc/self", target, sizeof(target) - 1);
	return (int)strtol(target, NULL, 10);
}

bool root_is_live(const struct root *root)
{
	return root->live;
}
