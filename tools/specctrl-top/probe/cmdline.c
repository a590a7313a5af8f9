// SPDX-License-Identifier: GPL-2.0-only
#include "probe/cmdline.h"

#include <ctype.h>

#include "lib/text.h"

static bool set_number(struct boot_param *param, const char *value)
{
	return value && text_to_long(value + (*value == '+'), 0, &param->number);
}

static bool set_boolean(struct boot_param *param, const char *value)
{
	enum answer on = text_to_answer(value ?: "1");

	if (on != UNKNOWN)
		param->number = on == YES;
	return on != UNKNOWN;
}

static bool set_word(struct boot_param *param, const char *value)
{
	text_set(param->word, value);
	return true;
}

static bool set_idle(struct boot_param *param, const char *value)
{
	if (!value ||
	    !(text_is(value, "poll") || text_is(value, "halt") || text_is(value, "nomwait")))
		return false;
	/* A later idle= does not take back the polling that idle=poll has forced. */
	return text_is(param->word, "poll") || set_word(param, value);
}

static bool (*const setters[NR_BOOT_PARAMS])(struct boot_param *param, const char *value) = {
	[BOOT_IDLE] = set_idle,
	[BOOT_MAX_CSTATE] = set_number,
	[BOOT_PROCESSOR_MAX_CSTATE] = set_number,
	[BOOT_STATES_OFF] = set_number,
	[BOOT_IBRS_OFF] = set_boolean,
	[BOOT_CPUIDLE_OFF] = set_number,
	[BOOT_SPECTRE_V2] = set_word,
	[BOOT_RETBLEED] = set_word,
	[BOOT_NOSMT] = set_word,
	[BOOT_MAXCPUS] = set_number,
};

/* Cuts off the next argument: white space ends it, except between double quotes. */
static char *next_argument(char **rest)
{
	char *start = *rest, *end;
	bool quoted = false;

	while (isspace((unsigned char)*start))
		start++;
	for (end = start; *end && (quoted || !isspace((unsigned char)*end)); end++)
		quoted ^= *end == '"';
	*rest = *end ? end + 1 : end;
	*end = '\0';
	return *start ? start : NULL;
}

static char *unquote(char *text)
{
	size_t length = strlen(text);

	if (*text != '"')
		return text;
	if (text[length - 1] == '"')
		text[length - 1] = '\0';
	return length > 1 ? text + 1 : text;
}

void cmdline_parse(struct boot_param params[NR_BOOT_PARAMS], char *line)
{
	char *argument;

	while ((argument = next_argument(&line))) {
		char typed[sizeof(params->typed)], *name, *value;

		text_set(typed, argument);
		value = unquote(argument);
		name = strsep(&value, "=");
		if (!value && text_is(name, "--"))
			break;
		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';

		for (int i = 0; i < NR_BOOT_PARAMS; i++) {
			if (!text_is(name, boot_param_names[i]))
				continue;
			params[i].given |= setters[i](&params[i], value ? unquote(value) : NULL);
			text_add(params[i].typed, " ", "%s", typed);
		}
	}
}
