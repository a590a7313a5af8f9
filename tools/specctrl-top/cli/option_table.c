// SPDX-License-Identifier: GPL-2.0-only
#include "cli/option_table.h"

#include "cli/time_value.h"
#include "cli/values.h"
#include "lib/fail.h"
#include "lib/text.h"

#define TOP	 BIT(COMMAND_TOP)
#define CHECK	 BIT(COMMAND_CHECK)
#define MEASURE	 BIT(COMMAND_MEASURE)
#define RECORD	 BIT(COMMAND_RECORD)
#define REPLAY	 BIT(COMMAND_REPLAY)
#define CUT	 BIT(COMMAND_CUT)
#define DIFF	 BIT(COMMAND_DIFF)
#define EXPORT	 BIT(COMMAND_EXPORT)
#define VIEWING	 (TOP | RECORD | REPLAY)	 /* These show a stream of reports. */
#define SAMPLING (TOP | CHECK | RECORD | EXPORT) /* These sample this machine. */
#define JUDGING	 (SAMPLING | REPLAY | DIFF)
#define ALL	 (BIT(NR_COMMANDS) - 1)

static const char *set_interval(struct options *options, char *argument)
{
	return value_interval(argument, &options->interval_ns);
}

static const char *set_count(struct options *options, char *argument)
{
	return value_count(argument, &options->count);
}

static const char *set_cpus(struct options *options, char *argument)
{
	struct cpuset cpus;
	const char *expected = value_cpus(argument, &cpus);

	cpuset_or(&options->scope.cpus, &cpus);
	return expected;
}

static const char *set_pid(struct options *options, char *argument)
{
	return value_ids(argument, &options->selectors.pids, &options->selectors.nr_pids);
}

static const char *set_tid(struct options *options, char *argument)
{
	return value_ids(argument, &options->selectors.tids, &options->selectors.nr_tids) ?
		       "a thread id, or several with commas or spaces between them" :
		       NULL;
}

static void add_name(const char ***names, size_t *count, const char *name)
{
	*names = must_grow(*names, *count, sizeof(**names));
	(*names)[(*count)++] = name;
}

static const char *set_comm(struct options *options, char *argument)
{
	add_name(&options->selectors.comms, &options->selectors.nr_comms, argument);
	return *argument ? NULL : "the name of a process or a thread";
}

static const char *add_cgroups(struct options *options, enum tenant_kind kind, const char *typed,
			       const char *expected)
{
	struct workload_selectors *selectors = &options->selectors;

	selectors->cgroups = must_grow(selectors->cgroups, selectors->nr_cgroups,
				       sizeof(*selectors->cgroups));
	selectors->cgroups[selectors->nr_cgroups++] = (struct cgroup_selector){ kind, typed };
	return *typed ? NULL : expected;
}

static const char *set_cgroup(struct options *options, char *argument)
{
	return add_cgroups(options, TENANT_NONE, text_trim(argument),
			   "the path of a cgroup, such as /system.slice/x.service");
}

static const char *set_pod(struct options *options, char *argument)
{
	return add_cgroups(options, TENANT_POD, text_trim(argument), "the name of a pod");
}

static const char *set_container(struct options *options, char *argument)
{
	return add_cgroups(options, TENANT_CONTAINER, text_trim(argument),
			   "the name or the id of a container");
}

static const char *set_vm(struct options *options, char *argument)
{
	return add_cgroups(options, TENANT_VM, text_trim(argument),
			   "the name of a virtual machine");
}

static const char *set_unit(struct options *options, char *argument)
{
	return add_cgroups(options, TENANT_UNIT, text_trim(argument), "the name of a systemd unit");
}

static const char *set_list_tenants(struct options *options, char *unused)
{
	options->list_tenants = true;
	return NULL;
}

static const char *set_per_tenant(struct options *options, char *unused)
{
	options->per_tenant = true;
	return NULL;
}

static const char *set_threads(struct options *options, char *unused)
{
	options->selectors.threads = true;
	return NULL;
}

static const char *set_threshold(struct options *options, char *argument)
{
	options->threshold_given = true;
	return value_percent(argument, &options->scope.threshold);
}

static const char *set_stall(struct options *options, char *argument)
{
	return value_stall(argument, &options->scope.stall_ns);
}

static const char *set_fail_on(struct options *options, char *argument)
{
	options->fail_on_noisy = true;
	return strcasecmp(argument, "noisy") ? "noisy" : NULL;
}

static const char *set_hardware(struct options *options, char *unused)
{
	options->hardware = true;
	return NULL;
}

static const char *set_sleeps(struct options *options, char *unused)
{
	options->sleeps = true;
	return NULL;
}

static const char *set_housekeeping(struct options *options, char *argument)
{
	return value_cpus(argument, &options->housekeeping);
}

static const char *set_root(struct options *options, char *argument)
{
	options->root = argument;
	return *argument ? NULL : "a directory or an archive";
}

static const char *set_vary(struct options *options, char *argument)
{
	for (options->vary = 0; options->vary < NR_VARIES; options->vary++)
		if (!strcasecmp(argument, vary_ids[options->vary]))
			return NULL;
	return "ibrs, sibling, poll or ssbd";
}

static const char *set_neighbour(struct options *options, char *argument)
{
	options->neighbour = argument;
	return *argument ? NULL : "a command";
}

static const char *set_counter(struct options *options, char *argument)
{
	options->counter = argument;
	return *argument ? NULL : "a command";
}

static const char *set_metric(struct options *options, char *argument)
{
	options->metric = argument;
	return *argument ? NULL : "a regular expression";
}

static const char *set_from(struct options *options, char *argument)
{
	return value_time(argument, &options->from);
}

static const char *set_to(struct options *options, char *argument)
{
	return value_time(argument, &options->to);
}

static const char *set_output(struct options *options, char *argument)
{
	options->output = argument;
	return *argument ? NULL : "the name of a file";
}

static const char *set_force(struct options *options, char *unused)
{
	options->force = true;
	return NULL;
}

static const char *set_compact(struct options *options, char *unused)
{
	options->compact = true;
	return NULL;
}

static const char *set_flight(struct options *options, char *argument)
{
	options->flight = argument;
	options->compact = true;
	return *argument && !text_is(argument, "-") ? NULL : "the name of a file";
}

static const char *set_flight_size(struct options *options, char *argument)
{
	return value_size(argument, &options->flight_bytes);
}

static const char *set_no_threads(struct options *options, char *unused)
{
	options->no_threads = true;
	return NULL;
}

static const char *set_prometheus(struct options *options, char *argument)
{
	options->prometheus = argument;
	return *argument && !text_is(argument, "-") ? NULL : "the name of a file";
}

static const char *set_per_cpu(struct options *options, char *unused)
{
	options->per_cpu = true;
	return NULL;
}

static const char *set_per_thread(struct options *options, char *unused)
{
	options->layout.per_thread = true;
	return NULL;
}

static const char *set_batch(struct options *options, char *unused)
{
	options->format = options->format ?: FORMAT_TABLE;
	return NULL;
}

static const char *set_data_format(struct options *options, enum format format)
{
	static const char *const names[] = {
		[FORMAT_CSV] = "--csv",
		[FORMAT_JSON] = "--json",
		[FORMAT_HTML] = "--html",
	};

	if (options->format > FORMAT_TABLE && options->format != format)
		fail(EX_USAGE, "%s and %s cannot be used together",
		     names[MAX(format, options->format)], names[MIN(format, options->format)]);
	options->format = format;
	return NULL;
}

static const char *set_json(struct options *options, char *unused)
{
	return set_data_format(options, FORMAT_JSON);
}

static const char *set_csv(struct options *options, char *unused)
{
	return set_data_format(options, FORMAT_CSV);
}

static const char *set_html(struct options *options, char *unused)
{
	return set_data_format(options, FORMAT_HTML);
}

static const char *add_columns(column_mask *mask, char *names)
{
	for (char *name; (name = strsep(&names, ","));) {
		const struct column *column = column_find(name);

		if (!column)
			fail(EX_USAGE, "there is no column '%s'; --list names them all", name);
		*mask |= column_bit(column);
	}
	return NULL;
}

static const char *set_show(struct options *options, char *argument)
{
	return add_columns(&options->layout.show, argument);
}

static const char *set_hide(struct options *options, char *argument)
{
	return add_columns(&options->layout.hide, argument);
}

static const char *set_summary(struct options *options, char *unused)
{
	options->layout.summary_only = true;
	return NULL;
}

static const char *set_quiet(struct options *options, char *unused)
{
	options->layout.quiet = true;
	return NULL;
}

static const char *show_columns(struct options *options, char *unused)
{
	options->listing = LISTING_COLUMNS;
	return NULL;
}

static const char *show_help(struct options *options, char *unused)
{
	options->listing = LISTING_HELP;
	return NULL;
}

static const char *show_version(struct options *options, char *unused)
{
	options->listing = LISTING_VERSION;
	return NULL;
}

const struct option_entry option_table[] = {
	{ "interval", 'i', "SECONDS", SAMPLING | MEASURE, set_interval,
	  "the length of an interval (2; for check and measure, 1; for export, 15)" },
	{ "count", 'n', "COUNT", VIEWING | MEASURE | EXPORT, set_count,
	  "stop after so many intervals (for measure, pairs of rounds: 10)" },
	{ "cpus", 'c', "CPUS", JUDGING | MEASURE, set_cpus,
	  "judge only these CPUs, and show their siblings" },
	{ "pid", 'p', "PIDS", JUDGING | MEASURE, set_pid,
	  "follow these processes, with their threads and descendants" },
	{ "tid", 0, "TIDS", JUDGING, set_tid, "follow these threads alone" },
	{ "comm", 0, "NAME", JUDGING, set_comm, "follow the processes or threads of this name" },
	{ "cgroup", 0, "PATH", JUDGING, set_cgroup, "follow this cgroup, and those under it" },
	{ "pod", 0, "NAME", JUDGING, set_pod, "follow these pods; NAMESPACE/ may come first" },
	{ "container", 0, "NAME|ID", JUDGING, set_container, "follow these containers" },
	{ "vm", 0, "NAME", JUDGING, set_vm, "follow these virtual machines" },
	{ "unit", 0, "NAME", JUDGING, set_unit, "follow these systemd units" },
	{ "list-tenants", 0, NULL, TOP | CHECK, set_list_tenants,
	  "list the pods, containers, virtual machines and units" },
	{ "threads", 0, NULL, JUDGING, set_threads,
	  "follow COMMAND and its descendants, or else all that runs" },
	{ "threshold", 0, "PERCENT", JUDGING, set_threshold,
	  "the exposure that counts as affected (5)" },
	{ "stall", 0, "TIME", JUDGING, set_stall, "the stall that counts as noisy (10ms)" },
	{ "fail-on", 0, "WHAT", TOP | CHECK, set_fail_on,
	  "noisy: exit with 2 if the neighbours were so, and 3 if that is unknown" },
	{ "hardware", 0, NULL, SAMPLING, set_hardware,
	  "read the register itself, which interrupts CPUs" },
	{ "sleeps", 0, NULL, VIEWING | CHECK, set_sleeps,
	  "show how long the siblings sleep, and what wakes them" },
	{ "housekeeping", 'H', "CPUS", SAMPLING | MEASURE, set_housekeeping, "run on these CPUs" },
	{ "root", 0, "DIR|ARCHIVE", SAMPLING, set_root,
	  "read a host's files, or a saved report's" },
	{ "from", 0, "TIME", CHECK | REPLAY | CUT, set_from,
	  "read a recording from this time on, such as 03:10, 'yesterday 02:30' or -2h" },
	{ "to", 0, "TIME", CHECK | REPLAY | CUT, set_to, "read a recording up to this time" },
	{ "vary", 0, "WHAT", MEASURE, set_vary,
	  "what differs between the rounds: ibrs (the default), sibling, poll or ssbd" },
	{ "neighbour", 0, "COMMAND", MEASURE, set_neighbour,
	  "keep the sibling busy with this shell command, not with our loop" },
	{ "counter", 0, "COMMAND", MEASURE, set_counter,
	  "compare the rate of the running total that this shell command prints" },
	{ "metric", 0, "REGEX", MEASURE, set_metric,
	  "compare the number that this matches in COMMAND's output, not its run time" },
	{ "batch", 'b', NULL, VIEWING, set_batch,
	  "print tables, as when the output is no terminal" },
	{ "json", 0, NULL, VIEWING | CHECK | MEASURE | DIFF, set_json,
	  "print one JSON object an interval" },
	{ "csv", 0, NULL, VIEWING, set_csv, "print one CSV row for each CPU and interval" },
	{ "per-thread", 0, NULL, VIEWING, set_per_thread,
	  "with --csv, print a row for each thread instead" },
	{ "html", 0, NULL, TOP | CHECK | MEASURE | REPLAY | DIFF, set_html,
	  "print one page, with charts, to attach to a ticket" },
	{ "output", 'o', "FILE", VIEWING | CHECK | MEASURE | CUT | DIFF, set_output,
	  "write to this file" },
	{ "force", 0, NULL, RECORD | CUT, set_force, "overwrite the file of -o" },
	{ "compact", 0, NULL, RECORD | CUT, set_compact,
	  "write a much smaller recording, which is not text" },
	{ "prometheus", 0, "FILE", EXPORT, set_prometheus,
	  "the file of metrics to keep, such as specctrl.prom" },
	{ "per-cpu", 0, NULL, EXPORT, set_per_cpu, "export the counters of each CPU too" },
	{ "per-tenant", 0, NULL, EXPORT, set_per_tenant, "export the counters of each tenant too" },
	{ "flight", 0, "FILE", EXPORT, set_flight,
	  "keep a recording of the latest samples too, with all threads and their stalls" },
	{ "flight-size", 0, "SIZE", EXPORT, set_flight_size, "the most that it may take (256M)" },
	{ "no-threads", 0, NULL, EXPORT, set_no_threads, "record only the CPUs, which costs less" },
	{ "show", 0, "COLUMNS", VIEWING, set_show, "print only these columns" },
	{ "hide", 0, "COLUMNS", VIEWING, set_hide, "leave these columns out" },
	{ "list", 0, NULL, VIEWING, show_columns, "list the columns" },
	{ "summary", 'S', NULL, VIEWING, set_summary, "print only the verdict of each interval" },
	{ "quiet", 'q', NULL, VIEWING, set_quiet, "leave out the machine, the notes and the fix" },
	{ "help", 'h', NULL, ALL, show_help, "print this help" },
	{ "version", 'V', NULL, ALL, show_version, "print the version" },
};

const int nr_options = ARRAY_SIZE(option_table);
