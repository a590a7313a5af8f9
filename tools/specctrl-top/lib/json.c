// SPDX-License-Identifier: GPL-2.0-only
#include "lib/json.h"

#include <math.h>
#include <string.h>

#include "lib/fail.h"
#include "lib/utf8.h"

void json_put(struct json_object *object, const char *key, struct json_object *value)
{
	if (json_object_object_add_ex(object, key, value,
				      JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT))
		must(NULL);
}

struct json_object *json_put_array(struct json_object *object, const char *key)
{
	struct json_object *array = must(json_object_new_array());

	json_put(object, key, array);
	return array;
}

struct json_object *json_append_object(struct json_object *array)
{
	struct json_object *object = must(json_object_new_object());

	if (json_object_array_add(array, object))
		must(NULL);
	return object;
}

struct json_object *json_text(const char *text)
{
	return text ? must(json_object_new_string(text)) : NULL;
}

struct json_object *json_count(double count)
{
	return isnan(count) ? NULL : must(json_object_new_int64(llround(count)));
}

struct json_object *json_decimal(double number, int places)
{
	char text[48];

	if (!isfinite(number))
		return NULL;
	snprintf(text, sizeof(text), "%.*f", places, number);
	return must(json_object_new_double_s(number, text));
}

struct json_object *json_cpus(const struct cpuset *cpus)
{
	struct json_object *array = must(json_object_new_array());

	for_each_cpu(cpu, cpus)
		json_object_array_add(array, json_count(cpu));
	return array;
}

static const char *text_of(struct json_object *object)
{
	int flags = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE;

	return json_object_to_json_string_ext(object, flags) ?: must(NULL);
}

struct json_object *json_sealed(struct json_object *object)
{
	struct json_object *sealed = must(json_object_new_boolean(true));

	json_object_set_serializer(sealed, json_object_userdata_to_json_string,
				   must(strdup(text_of(object))), json_object_free_userdata);
	json_object_put(object);
	return sealed;
}

void json_print_line(struct json_object *object, FILE *out)
{
	utf8_print_escaped(text_of(object), out);
	fputc('\n', out);
	json_object_put(object);
}
