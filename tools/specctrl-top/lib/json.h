/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds json-c objects in few words. NULL and NAN become JSON's null. */
#ifndef LIB_JSON_H
#define LIB_JSON_H

#include <json-c/json.h>
#include <stdio.h>

#include "lib/cpuset.h"

/* @key must outlive @object, and be new to it. */
void json_put(struct json_object *object, const char *key, struct json_object *value);

/* These make a container, put it in another, and return it. */
struct json_object *json_put_array(struct json_object *object, const char *key);
struct json_object *json_append_object(struct json_object *array);

struct json_object *json_text(const char *text);
struct json_object *json_count(double count);
struct json_object *json_decimal(double number, int places);
struct json_object *json_cpus(const struct cpuset *cpus);

/* Frees @object, and returns a far smaller one that prints the same but cannot be looked into. */
struct json_object *json_sealed(struct json_object *object);

/* Writes @object on one line, and frees it. */
void json_print_line(struct json_object *object, FILE *out);

#endif
