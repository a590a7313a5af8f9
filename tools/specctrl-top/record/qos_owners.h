/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The oldest recordings list the processes that hold the latency limit as text alone, in
 * "dma.holders": "tuned (pid 812), tail (pid 139)".
 */
#ifndef RECORD_QOS_OWNERS_H
#define RECORD_QOS_OWNERS_H

#include "record/fields.h"

/* Fills the array of owners from the text, unless the recording has the array too. */
bool qos_owners_read_text(struct dma_latency *dma, struct json_object *machine,
			  struct damage *damage);

#endif
