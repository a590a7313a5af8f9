// SPDX-License-Identifier: GPL-2.0-only
/*
 * emptybpf TRACEPOINT... -- COMMAND: runs a command with a BPF program that only returns attached
 * to each raw tracepoint. No tracer that uses those tracepoints can cost less.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <sysexits.h>
#include <unistd.h>

static int bpf(enum bpf_cmd command, union bpf_attr *attr, const char *tracepoint)
{
	int fd = (int)syscall(SYS_bpf, command, attr, sizeof(*attr));

	if (fd < 0)
		err(EX_OSERR, "%s", tracepoint);
	return fd;
}

static void attach(const char *tracepoint)
{
	static const struct bpf_insn return_0[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	static union bpf_attr load, link;

	load.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	load.insns = (uintptr_t)return_0;
	load.insn_cnt = sizeof(return_0) / sizeof(*return_0);
	load.license = (uintptr_t) "GPL";
	link.raw_tracepoint.prog_fd = bpf(BPF_PROG_LOAD, &load, tracepoint);
	link.raw_tracepoint.name = (uintptr_t)tracepoint;

	/* The command inherits the link, which keeps the program attached. */
	fcntl(bpf(BPF_RAW_TRACEPOINT_OPEN, &link, tracepoint), F_SETFD, 0);
}

int main(int argc, char **argv)
{
	int i;

	for (i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
		attach(argv[i]);
	if (++i >= argc)
		errx(EX_USAGE, "usage: emptybpf TRACEPOINT... -- COMMAND");
	execvp(argv[i], argv + i);
	err(EX_UNAVAILABLE, "%s", argv[i]);
}
