/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells by its first bytes what a file is, before it would be replaced. */
#ifndef RECORD_SNIFF_H
#define RECORD_SNIFF_H

#include "lib/base.h"

/* Whether it is a recording in any form, compressed or not. */
bool file_is_a_recording(const char *path);

/* Whether it is a compact recording, however damaged or short, or holds nothing but NULs. */
bool file_is_a_part(const char *path);

#endif
