// SPDX-License-Identifier: GPL-2.0-only
#include "model/mode.h"

static const struct {
	const char *id;
	const char *words;
} modes[NR_MODES] = {
	[MODE_UNKNOWN] = { "unknown", "unknown mitigation" },
	[MODE_IBRS] = { "ibrs", "legacy IBRS" },
	[MODE_IBRS_ALWAYS] = { "ibrs-always", "legacy IBRS, always on" },
	[MODE_IBRS_USER] = { "ibrs-user", "legacy IBRS in user space" },
	[MODE_EIBRS] = { "eibrs", "enhanced IBRS" },
	[MODE_AUTOIBRS] = { "autoibrs", "automatic IBRS" },
	[MODE_NONE] = { "none", "IBRS not in use" },
};

const char *mode_id(enum mode mode)
{
	return modes[mode].id;
}

const char *mode_words(enum mode mode)
{
	return modes[mode].words;
}
