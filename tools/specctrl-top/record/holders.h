/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recording also lists the holders of the latency limit as text, which is all that release 0.1.0
 * has: "dma.holders" as in "tuned (pid 812), tail (pid 139)", and "dma.pids" for those that are
 * neither tuned nor init. Both functions take the JSON of a whole machine.
 */
#ifndef RECORD_HOLDERS_H
#define RECORD_HOLDERS_H

#include "record/fields.h"

void holders_write_text(const struct dma_latency *dma, struct json_object *machine);

/* Fills the array of holders from the text, unless the recording has the array too. */
bool holders_read_text(struct dma_latency *dma, struct json_object *machine, struct damage *damage);

#endif
