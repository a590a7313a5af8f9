// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/scene.h"

const struct view views[NR_VIEWS] = {
	[VIEW_CORES] = { "Cores" },
	[VIEW_STATES] = { "States" },
	[VIEW_MAP] = { "Map" },
	[VIEW_FINDINGS] = { "Findings", .is_page = true },
	[VIEW_THREADS] = { "Threads" },
	[VIEW_CORE] = { .is_page = true },
	[VIEW_NEIGHBOURS] = { .is_page = true },
	[VIEW_STRIP] = { .is_page = true, .under = VIEW_STALLS },
	[VIEW_SLEEPS] = { .is_page = true },
	[VIEW_HELP] = { .is_page = true },
};
