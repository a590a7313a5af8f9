// SPDX-License-Identifier: GPL-2.0-only
#include "probe/tuned/expand.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/text.h"

#define MAX_ARGUMENTS 32
#define MAX_NESTING   16
#define WORD	      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct call {
	const struct expander *expander;
	char *arguments[MAX_ARGUMENTS];
	int count;
	struct expansion result; /* for a function to write into */
};

static bool is_full(const struct expansion *expansion)
{
	return strlen(expansion->text) == sizeof(expansion->text) - 1;
}

/* Each function returns its result, or NULL if that is not known. */
static const char *choose(enum answer condition, const char *yes, const char *no)
{
	return condition == UNKNOWN ? NULL : condition == YES ? yes : no;
}

static const char *call_exec(struct call *call)
{
	const char *release = call->expander->machine->kernel.release;
	bool asks_release = call->count == 2 && text_is(call->arguments[0], "uname") &&
			    text_is(call->arguments[1], "-r");

	return asks_release && *release ? release : NULL;
}

static const char *call_virt_check(struct call *call)
{
	return call->count != 2 ? NULL :
				  choose(call->expander->machine->guest, call->arguments[0],
					 call->arguments[1]);
}

static const char *call_ternary(struct call *call)
{
	char **arguments = call->arguments;

	return call->count != 4 ?
		       NULL :
		       choose(match_text(arguments[1], arguments[0]), arguments[2], arguments[3]);
}

/* REGEX:RESULT pairs, and perhaps a last result for when none matches. */
static const char *first_match(struct call *call, enum subject subject)
{
	for (int i = 0; i + 1 < call->count; i += 2) {
		enum answer found = match_machine(call->arguments[i], subject,
						  call->expander->machine, call->expander->root);

		if (found != NO)
			return choose(found, call->arguments[i + 1], NULL);
	}
	return call->count % 2 ? call->arguments[call->count - 1] : "";
}

static const char *call_cpuinfo_check(struct call *call)
{
	return first_match(call, SUBJECT_CPUINFO);
}

static const char *call_lscpu_check(struct call *call)
{
	return first_match(call, SUBJECT_LSCPU);
}

static const char *call_strip(struct call *call)
{
	for (int i = 0; i < call->count; i++)
		text_add(call->result.text, "", "%s", call->arguments[i]);
	return text_trim(call->result.text);
}

static const char *list_cpus(struct call *call, const char *prefix, bool invert)
{
	struct cpuset cpus, others = call->expander->machine->online;

	if (call->count != 1 || cpuset_parse_list(&cpus, call->arguments[0]))
		return NULL;
	cpuset_remove(&others, &cpus);
	for_each_cpu(cpu, invert ? &others : &cpus) {
		text_add(call->result.text, ",", "%s%d", prefix, cpu);
		if (is_full(&call->result))
			return NULL;
	}
	return call->result.text;
}

static const char *call_unpack(struct call *call)
{
	return list_cpus(call, "", false);
}

static const char *call_invert(struct call *call)
{
	return list_cpus(call, "", true);
}

static const char *call_devices(struct call *call)
{
	return list_cpus(call, "cpu", false);
}

static const struct {
	const char *name;
	const char *(*call)(struct call *call);
} functions[] = {
	{ "exec", call_exec },
	{ "virt_check", call_virt_check },
	{ "regex_search_ternary", call_ternary },
	{ "cpuinfo_check", call_cpuinfo_check },
	{ "lscpu_check", call_lscpu_check },
	{ "strip", call_strip },
	{ "cpulist_unpack", call_unpack },
	{ "cpulist_invert", call_invert },
	{ "cpulist2devs", call_devices },
};

/* Evaluates "NAME:ARGUMENT:...", in which "\:" is a colon of an argument's own. */
static const char *evaluate(struct call *call, char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++) {
		if (text_after(from, "\\:")) {
			*to++ = *++from;
		} else if (*from != ':') {
			*to++ = *from;
		} else if (call->count < MAX_ARGUMENTS) {
			*to++ = '\0';
			call->arguments[call->count++] = to;
		} else {
			return NULL;
		}
	}
	*to = '\0';

	for_each_entry(function, functions)
		if (text_is(text, function->name))
			return function->call(call);
	return NULL;
}

/* Each "}" closes the latest "${", so the innermost call is made first. */
static void expand_functions(const struct expander *expander, const char *from,
			     struct expansion *out)
{
	char *opened[MAX_NESTING], *end = out->text;
	int depth = 0;

	for (*end = '\0'; *from && !is_full(out); from++) {
		char *start = *from == '}' && depth ? opened[--depth] : NULL;

		if (text_after(from, "${") && depth < MAX_NESTING)
			opened[depth++] = end;
		if (start && text_after(start, "${f:") &&
		    (start == out->text || start[-1] != '\\')) {
			struct call call = { .expander = expander };
			const char *result = evaluate(&call, start + strlen("${f:")) ?:
										       UNKNOWN_PART;
			size_t length = strnlen(result, out->text + sizeof(out->text) - 1 - start);

			end = (char *)memmove(start, result, length) + length;
		} else {
			*end++ = *from;
		}
		*end = '\0';
	}
}

/* tuned leaves a variable that is not defined as it stands. */
static void expand_variables(const struct expander *expander, const char *from,
			     struct expansion *out)
{
	for (*out->text = '\0'; *from && !is_full(out);) {
		bool escaped = *from == '\\';
		const char *start = text_after(from + escaped, "${"), *value = NULL;
		int length = start ? (int)strspn(start, WORD) : 0;
		char name[128];

		if (!length || start[length] != '}') {
			text_add(out->text, "", "%c", *from++);
			continue;
		}
		snprintf(name, sizeof(name), "%.*s", length, start);
		if (!escaped)
			value = ini_get(expander->variables, name) ?:
					expander->incomplete	   ? UNKNOWN_PART :
								     NULL;
		text_add(out->text, "", value ? "%s" : "${%s}", value ?: name);
		from = start + length + 1;
	}
}

char *expand(const struct expander *expander, const char *text, struct expansion *out)
{
	struct expansion plain;

	expand_variables(expander, text, &plain);
	expand_functions(expander, plain.text, out);
	if (is_full(&plain) || is_full(out))
		strcpy(out->text, UNKNOWN_PART);
	return out->text;
}
