/* SPDX-License-Identifier: GPL-2.0-only */
/* How a kernel uses IBRS, from the many ways in which kernels have said so. */
#ifndef MACHINE_MODE_H
#define MACHINE_MODE_H

#include "lib/base.h"

enum mode {
	MODE_UNKNOWN,
	MODE_IBRS,
	MODE_IBRS_ALWAYS,
	MODE_IBRS_USER,
	MODE_EIBRS,
	MODE_AUTOIBRS,
	MODE_NONE,
	NR_MODES
};

/* @spectre_v2 is the text of vulnerabilities/spectre_v2, or what lscpu prints for it. */
enum mode mode_parse(const char *spectre_v2, bool amd);

/* The mode that an old distribution's ibrs_enabled switch makes of @mode. */
enum mode mode_apply_switch(enum mode mode, long ibrs_enabled);

const char *mode_id(enum mode mode);
const char *mode_words(enum mode mode);

/* Whether an idle thread may hold the kind of IBRS that slows a core. */
static inline bool mode_idles_in_legacy_ibrs(enum mode mode)
{
	return mode == MODE_IBRS || mode == MODE_IBRS_ALWAYS || mode == MODE_UNKNOWN;
}

#endif
