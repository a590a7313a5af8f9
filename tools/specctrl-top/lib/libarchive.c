// SPDX-License-Identifier: GPL-2.0-only
#include "lib/libarchive.h"

#include <dlfcn.h>

#include "lib/fail.h"

#define SONAME "libarchive.so.13"

void *libarchive_find(const char *function)
{
	static void *library;
	void *found;

	library = library ?: dlopen(SONAME, RTLD_LAZY);
	found = library ? dlsym(library, function) : NULL;
	if (!found)
		fail(EX_DATAERR,
		     "cannot read an archive without libarchive (%s): install that, or unpack the "
		     "archive and name the folder",
		     dlerror());
	return found;
}
