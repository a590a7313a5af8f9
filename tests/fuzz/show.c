// SPDX-License-Identifier: GPL-2.0-only
/* What must hold of every report and its views, whatever was read. */
#include <ctype.h>
#include <json.h>
#include <stdlib.h>

#include "fuzz.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "view/batch.h"
#include "view/explain.h"

/* A report on more takes so long that the fuzzer would try little else. */
#define MOST_CPUS 256

typedef void view(const struct report *report, const struct layout *layout, bool first, FILE *out);

void fuzz_assert_printable(const char *text)
{
	for (; *text; text++)
		assert(isprint((unsigned char)*text) || *text == '\n');
}

static void assert_share(double share)
{
	assert(isnan(share) || (share >= 0 && share <= 1 + 1e-9));
}

static void assert_span(struct span span)
{
	assert_share(span.min);
	assert_share(span.max);
	assert(!(span.min > span.max + 1e-9));
}

static void assert_shares(const struct account *interval)
{
	for_each_cpu(number, &interval->machine.present) {
		const struct cpu_interval *cpu = &interval->cpus[number];

		assert_share(cpu->busy);
		assert_share(cpu->kernel);
		assert_span(cpu->held);
		assert_span(cpu->exposed);
		assert_share(cpu->guest.share);
		assert_span(cpu->guest.ibrs);
		for_each_entry(state, cpu->states) {
			assert_span(state->share);
			assert(!(state->entries < 0));
		}
	}
}

static void explain(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	explain_print(report, out, 40);
}

static void assert_json(const char *text)
{
	struct json_object *object = json_tokener_parse(text);

	assert(object);
	json_object_put(object);
	/* json-c takes these for numbers, though JSON does not. An escaped quote ends no key. */
	for (const char *at = text; (at = strstr(at, "\":")); at++)
		assert(at[-1] == '\\' || (!text_after(at, "\":nan") && !text_after(at, "\":-nan") &&
					  !text_after(at, "\":inf")));
}

void fuzz_show(struct account *interval)
{
	static view *const views[] = { table_print, csv_print, json_print, explain };
	static const struct scope scope = { .all_cpus = true, .threshold = 0.05 };
	static const struct layout layout;
	struct report *report;

	if (cpuset_count(&interval->machine.present) > MOST_CPUS) {
		account_free(interval);
		return;
	}
	fuzz_allow_refusal(false);
	assert_shares(interval);
	report = report_new(interval, &scope);
	for_each_entry(print, views) {
		char *text;
		size_t size;
		FILE *out = must(open_memstream(&text, &size));

		(*print)(report, &layout, true, out);
		fclose(out);
		fuzz_assert_printable(text);
		if (*print == json_print)
			assert_json(text);
		free(text);
	}
	report_free(report);
	fuzz_allow_refusal(true);
}
