// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints what the emulated processor itself recorded, as one JSON object keyed by CPU.
 * It reads through CPU 0 and disturbs no other.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "ledger.h"
#include "number.h"

static const struct {
	const char *name;
	enum {
		CLOCK,
		LEVEL,
		COUNT,
		TIME
	} kind;
} fields[FIELDS] = {
	[NOW] = { "now", CLOCK },
	[SPEC_CTRL] = { "spec_ctrl", LEVEL },
	[SLEEPS] = { "sleeps", COUNT },
	[ASLEEP_ON] = { "asleep_ibrs_on", TIME },
	[ASLEEP_OFF] = { "asleep_ibrs_off", TIME },
	[EXPOSED] = { "exposed", TIME },
	[IBRS_ON] = { "ibrs_on", TIME },
	[READS] = { "reads", COUNT },
	[WRITES] = { "writes", COUNT },
};

static const char usage[] =
	"usage: ledger [-o FILE] SECONDS CPU...      shares of the next SECONDS\n"
	"       ledger [-o FILE] CPU... -- COMMAND   shares of the command's life\n"
	"       ledger [-o FILE] --raw CPU...        totals since power-on, in nanoseconds\n";

struct account {
	int cpu;
	uint64_t before[FIELDS], after[FIELDS];
};

static void read_fields(int msr, int cpu, uint64_t *value)
{
	for (int i = 0; i < FIELDS; i++)
		value[i] = ledger_read(msr, cpu, i);
}

static int cpu_argument(const char *text)
{
	int cpu = (int)whole_argument("CPU", text, 0, LEDGER_CPUS - 1);
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d", cpu);
	if (access(path, F_OK))
		errx(EX_USAGE, "this guest has no CPU %d", cpu);
	return cpu;
}

static void print_field(FILE *out, const struct account *account, int i, bool raw)
{
	double window = (double)(account->after[NOW] - account->before[NOW]);
	uint64_t value = account->after[i], change = value - account->before[i];
	const char *name = fields[i].name;

	if (fields[i].kind == LEVEL)
		fprintf(out, "\"%s\":%" PRIu64, name, value);
	else if (fields[i].kind == COUNT)
		fprintf(out, "\"%s\":%" PRIu64, name, raw ? value : change);
	else if (raw)
		fprintf(out, "\"%s_ns\":%" PRIu64, name, value);
	else if (fields[i].kind == CLOCK)
		fprintf(out, "\"seconds\":%.4f", window / 1e9);
	else
		fprintf(out, "\"%s\":%.4f", name, (double)change / window);
}

static void print_accounts(FILE *out, const struct account *accounts, int count, bool raw)
{
	for (int n = 0; n < count; n++) {
		fprintf(out, "%c\"%d\":", n ? ',' : '{', accounts[n].cpu);
		for (int i = 0; i < FIELDS; i++) {
			fputc(i ? ',' : '{', out);
			print_field(out, &accounts[n], i, raw);
		}
		fputc('}', out);
	}
	if (fputs("}\n", out) < 0 || fclose(out))
		err(EX_IOERR, "cannot write the report");
}

/* Returns the command's status as a shell would. */
static int run(char **command)
{
	int status;
	pid_t pid;

	errno = posix_spawnp(&pid, command[0], NULL, NULL, command, environ);
	if (errno)
		err(errno == ENOENT ? 127 : 126, "cannot run %s", command[0]);
	if (waitpid(pid, &status, 0) < 0)
		err(EX_OSERR, "cannot wait for %s", command[0]);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void sleep_for(double seconds)
{
	long ns = (long)(seconds * 1e9);
	struct timespec span = { .tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000 };

	nanosleep(&span, NULL);
}

int main(int argc, char **argv)
{
	static struct account accounts[LEDGER_CPUS];
	char **arg = argv + 1, **end, **command;
	int msr, count = 0, status = 0;
	double seconds = 0;
	FILE *out = stdout;
	bool raw;

	if (argc > 2 && !strcmp(*arg, "-o")) {
		out = fopen(arg[1], "we");
		if (!out)
			err(EX_CANTCREAT, "cannot write %s", arg[1]);
		arg += 2;
	}
	raw = *arg && !strcmp(*arg, "--raw");
	arg += raw;
	for (end = arg; *end && strcmp(*end, "--") != 0; end++)
		;
	command = *end ? end + 1 : NULL;
	if (!raw && !command && arg < end)
		seconds = real_argument("SECONDS", *arg++, 0.001, 86400);
	if (arg == end || end - arg > LEDGER_CPUS || (command && (raw || !*command))) {
		fputs(usage, stderr);
		return EX_USAGE;
	}
	while (arg < end)
		accounts[count++].cpu = cpu_argument(*arg++);

	msr = open("/dev/cpu/0/msr", O_RDONLY | O_CLOEXEC);
	if (msr < 0)
		err(EX_UNAVAILABLE, "cannot open /dev/cpu/0/msr, which needs root in a guest");
	for (int n = 0; n < count; n++)
		read_fields(msr, accounts[n].cpu, accounts[n].before);
	if (command)
		status = run(command);
	else if (!raw)
		sleep_for(seconds);
	for (int n = 0; n < count; n++)
		read_fields(msr, accounts[n].cpu, accounts[n].after);

	print_accounts(out, accounts, count, raw);
	return status;
}
