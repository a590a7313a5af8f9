// SPDX-License-Identifier: GPL-2.0-only
#include "view/data/flight_metrics.h"

#include <math.h>

#include "view/words/say.h"

static double seconds_or_nan(uint64_t wall_ns)
{
	return wall_ns ? round((double)wall_ns / NSEC_PER_MSEC) / 1000 : NAN;
}

static void put_name(const char *name, const char *type, const char *help, FILE *out)
{
	fprintf(out, "# HELP specctrl_flight_%s %s\n# TYPE specctrl_flight_%s %s\n", name, help,
		name, type);
	fprintf(out, "specctrl_flight_%s", name);
}

/* The label is a word for a shell, since alerts put it in a command. */
static void put_info(const char *path, FILE *out)
{
	put_name("info", "gauge", "Where the flight recording is, as a word for a shell.", out);
	fputs("{file=\"", out);
	for (const char *c = say_quoted(path); *c; c++) {
		if (*c == '"' || *c == '\\')
			fputc('\\', out);
		fputc(*c >= ' ' && *c <= '~' ? *c : '?', out);
	}
	fputs("\"} 1\n", out);
	say_forget();
}

void flight_metrics_print(const struct flight_health *health, FILE *out)
{
	const struct {
		const char *name, *type;
		double value; /* NAN leaves the series out. */
		const char *help;
	} series[] = {
		{ "recording", "gauge", health->recording,
		  "Whether the last sample was written to the flight recording." },
		{ "lost_samples_total", "counter", (double)health->lost_samples,
		  "Samples that could not be written." },
		{ "vanished_total", "counter", (double)health->vanished,
		  "Times that somebody else deleted, emptied or replaced its file." },
		{ "oldest_timestamp_seconds", "gauge", seconds_or_nan(health->oldest_ns),
		  "When the oldest sample that it still has was taken." },
		{ "newest_timestamp_seconds", "gauge", seconds_or_nan(health->newest_ns),
		  "When the last sample that this run wrote was taken." },
		{ "all_threads", "gauge", health->all_threads,
		  "Whether the workload is all that runs, and so is expected to share cores." },
		{ "size_bytes", "gauge", (double)health->bytes, "The size of all its parts." },
		{ "limit_bytes", "gauge", (double)health->most_bytes,
		  "The size that it keeps to." },
	};

	put_info(health->path, out);
	for_each_entry(one, series) {
		if (isnan(one->value))
			continue;
		put_name(one->name, one->type, one->help, out);
		fprintf(out, " %.15g\n", one->value);
	}
}
