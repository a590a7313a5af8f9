/* SPDX-License-Identifier: GPL-2.0-only */
/* How a kernel uses IBRS. */
#ifndef MODEL_MODE_H
#define MODEL_MODE_H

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

/* The names that programs know them by, up to a NULL. */
extern const char *const mode_ids[NR_MODES + 1];

static inline const char *mode_id(enum mode mode)
{
	return mode_ids[mode];
}

/* Whether a thread that has indirect branch speculation disabled has STIBP on for that reason. */
bool stibp_follows_threads(const char *spectre_v2);

/* Whether an idle thread may hold the kind of IBRS that slows a core. */
static inline bool mode_idles_in_legacy_ibrs(enum mode mode)
{
	return mode == MODE_IBRS || mode == MODE_IBRS_ALWAYS || mode == MODE_UNKNOWN;
}

#endif
