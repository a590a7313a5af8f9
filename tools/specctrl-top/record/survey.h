/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes and reads the survey of a machine. One that a recording lacks is read as unknown. */
#ifndef RECORD_SURVEY_H
#define RECORD_SURVEY_H

#include "record/fields.h"

struct json_object *survey_write(const struct survey *survey);
bool survey_decode(struct survey *survey, struct json_object *object, struct damage *damage);

#endif
