// SPDX-License-Identifier: GPL-2.0-only
/* What must hold of every report and its views, whatever was read. */
#include <ctype.h>
#include <json.h>
#include <stdlib.h>

#include "advise/advise.h"
#include "fuzz.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "view/data/csv.h"
#include "view/data/json.h"
#include "view/text/table.h"
#include "view/text/check.h"
#include "view/html/html.h"

/* A report on more takes so long that the fuzzer would try little else. */
#define MAX_CPUS 256

typedef void view(const struct report *report, const struct layout *layout, bool first, FILE *out);

void fuzz_assert_printable(const char *text)
{
	for (; *text; text++)
		assert(isprint((unsigned char)*text) || *text == '\n');
}

static void assert_span(const struct account *account, struct span ns)
{
	assert(ns.min >= 0 && ns.min <= ns.max && ns.max <= account->ns * (1 + 1e-9));
}

static void assert_times(const struct account *account)
{
	for (const struct cpu_time *cpu = account->cpus; cpu < account->cpus + account->nr_cpus;
	     cpu++) {
		const struct span times[] = { cpu->busy,      cpu->kernel, cpu->held,
					      cpu->exposed,   cpu->shared, cpu->guest.ns,
					      cpu->guest.ibrs };

		for_each_entry(time, times)
			assert_span(account, *time);
		for_each_entry(state, cpu->states) {
			assert_span(account, state->ns);
			assert(!(state->entries < 0));
		}
	}
}

static void explain(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	check_print(report, out, 40);
}

static void page(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	html_print_report(report, out);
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

void fuzz_show_report(struct report *report)
{
	static view *const views[] = { table_print, csv_print, json_print, explain, page };
	static const struct layout layout;

	if (cpuset_count(&report->machine->present) > MAX_CPUS) {
		report_free(report);
		return;
	}
	fuzz_allow_refusal(false);
	assert_times(&report->account);
	for_each_entry(print, views) {
		char *text;
		size_t size;
		FILE *out = must(open_memstream(&text, &size));

		(*print)(report, &layout, true, out);
		fclose(out);
		if (*print == page)
			assert(!strstr(text, "<script"));
		else
			fuzz_assert_printable(text);
		if (*print == json_print)
			assert_json(text);
		free(text);
	}
	report_free(report);
	fuzz_allow_refusal(true);
}

void fuzz_show(struct account *account)
{
	static const struct scope scope = { .all_cpus = true, .threshold = 0.05 };

	fuzz_allow_refusal(false);
	if (cpuset_count(&account_now(account)->machine.present) > MAX_CPUS)
		account_free(account);
	else
		fuzz_show_report(report_new(account, &scope));
	fuzz_allow_refusal(true);
}
