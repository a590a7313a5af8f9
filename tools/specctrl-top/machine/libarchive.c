// SPDX-License-Identifier: GPL-2.0-only
#include "machine/libarchive.h"

#include <dlfcn.h>

#include "lib/fail.h"

#define SONAME "libarchive.so.13"

struct libarchive libarchive;

static void *or_fail(void *found, const char *path)
{
	if (!found)
		fail(EX_DATAERR,
		     "cannot read %s without libarchive (%s): install that, or unpack the archive "
		     "and name the folder",
		     path, dlerror());
	return found;
}

void libarchive_load(const char *path)
{
	void *library = or_fail(dlopen(SONAME, RTLD_LAZY), path);

#define FIND(name) libarchive.name = or_fail(dlsym(library, "archive_" #name), path);
	LIBARCHIVE_FUNCTIONS(FIND)
}
