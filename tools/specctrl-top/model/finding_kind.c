// SPDX-License-Identifier: GPL-2.0-only
#include "model/finding_kind.h"

#define KIND(constant, stem, ...) { __VA_ARGS__ },

const struct finding_kind finding_kinds[NR_FINDINGS] = { FOR_EACH_FINDING(KIND) };
