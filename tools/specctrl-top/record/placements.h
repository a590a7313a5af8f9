/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes and reads the settings that fixes for a workload's neighbours need. */
#ifndef RECORD_PLACEMENTS_H
#define RECORD_PLACEMENTS_H

#include "record/fields.h"

struct json_object *placements_write(const struct placements *all);
bool placements_read(struct placements *all, struct json_object *object, struct damage *damage);

#endif
