/* SPDX-License-Identifier: GPL-2.0-only */
/* tuned's files, as JSON objects: those keep their keys in order, as tuned's dictionaries do. */
#ifndef PROBE_TUNED_INI_H
#define PROBE_TUNED_INI_H

#include <json-c/json.h>

#include "lib/base.h"

/*
 * Returns an object of sections, each an object of strings; keys above the first section are in
 * the section "". Returns NULL if tuned would refuse @text, or it is over 64 KiB. With @bare_keys,
 * a line with no value is passed over. @text is consumed.
 */
struct json_object *ini_read(char *text, bool bare_keys);

/* Returns NULL if @section is NULL or lacks the key. */
const char *ini_get(struct json_object *section, const char *key);
void ini_set(struct json_object *section, const char *key, const char *value);

/* Returns the section of that name, which it adds if need be. */
struct json_object *ini_section(struct json_object *sections, const char *name);

#endif
