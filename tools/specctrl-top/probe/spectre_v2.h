/* SPDX-License-Identifier: GPL-2.0-only */
/* The mitigation mode, from the many ways in which kernels have spelt it. */
#ifndef PROBE_SPECTRE_V2_H
#define PROBE_SPECTRE_V2_H

#include "model/mode.h"

/* @spectre_v2 is the text of vulnerabilities/spectre_v2, or what lscpu prints for it. */
enum mode mode_parse(const char *spectre_v2, bool amd);

/* The mode that an old distribution's ibrs_enabled switch makes of @mode. */
enum mode mode_apply_switch(enum mode mode, long ibrs_enabled);

#endif
