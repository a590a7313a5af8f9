/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libarchive, loaded when an archive is to be read. It brings libxml2, ICU and libstdc++ with it,
 * which every other run would pay for in memory and in time to start.
 */
#ifndef LIB_LIBARCHIVE_H
#define LIB_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

/* libarchive(read_new) is archive_read_new. A static binary cannot load it, and so links it in. */
#ifdef STATIC_BINARY
#define libarchive(name) archive_##name
#else
#define libarchive(name) ((__typeof__(archive_##name) *)libarchive_find("archive_" #name))
#endif

/* Fails, saying what to do instead, if the library is not installed. */
void *libarchive_find(const char *function);

#endif
