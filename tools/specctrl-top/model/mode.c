// SPDX-License-Identifier: GPL-2.0-only
#include "model/mode.h"

#include <string.h>

const char *const mode_ids[NR_MODES + 1] = {
	[MODE_UNKNOWN] = "unknown",	[MODE_IBRS] = "ibrs",	[MODE_IBRS_ALWAYS] = "ibrs-always",
	[MODE_IBRS_USER] = "ibrs-user", [MODE_EIBRS] = "eibrs", [MODE_AUTOIBRS] = "autoibrs",
	[MODE_NONE] = "none",
};

/*
 * /proc says "disabled" of a thread where only IBPB is in use. And where STIBP is always on, the
 * processor has asked for that because it costs nothing.
 */
bool stibp_follows_threads(const char *spectre_v2)
{
	return strstr(spectre_v2, "STIBP: conditional") || strstr(spectre_v2, "STIBP: forced");
}
