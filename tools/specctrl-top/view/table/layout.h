/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user has chosen to see of a stream of reports. */
#ifndef VIEW_TABLE_LAYOUT_H
#define VIEW_TABLE_LAYOUT_H

#include "view/table/columns.h"

struct layout {
	column_mask show, hide; /* with no @show, each view has its own choice */
	bool per_thread;	/* in CSV */
	bool summary_only;
	bool quiet;
};

#endif
