/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libarchive, loaded when an archive is to be read. It brings libxml2, ICU and libstdc++ with it,
 * which every other run would pay for in memory and in time to start.
 */
#ifndef MACHINE_LIBARCHIVE_H
#define MACHINE_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#define LIBARCHIVE_FUNCTIONS(F)      \
	F(entry_filetype)            \
	F(entry_hardlink)            \
	F(entry_pathname)            \
	F(entry_size)                \
	F(entry_symlink)             \
	F(error_string)              \
	F(file_count)                \
	F(read_data)                 \
	F(read_free)                 \
	F(read_new)                  \
	F(read_next_header)          \
	F(read_open_filename)        \
	F(read_support_filter_bzip2) \
	F(read_support_filter_gzip)  \
	F(read_support_filter_xz)    \
	F(read_support_filter_zstd)  \
	F(read_support_format_tar)

#define LIBARCHIVE_POINTER(name) __typeof__(archive_##name) *(name);

/* libarchive.read_new() is archive_read_new(), and so on. */
extern struct libarchive {
	LIBARCHIVE_FUNCTIONS(LIBARCHIVE_POINTER)
} libarchive;

/* Fills in libarchive, or fails with a message about @path, the archive. */
void libarchive_load(const char *path);

#endif
