/* SPDX-License-Identifier: GPL-2.0-only */
/* A sample's sleeps in a recording. */
#ifndef RECORD_SLEEPS_H
#define RECORD_SLEEPS_H

#include "record/fields.h"

struct json_object *sleeps_write(const struct sleeps *sleeps);

/* @object is NULL in a recording that was made without them. */
bool sleeps_read(struct sample *sample, struct json_object *object, struct damage *damage);

#endif
