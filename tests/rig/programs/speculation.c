// SPDX-License-Identifier: GPL-2.0-only
/* speculation [ssbd] [stibp] -- COMMAND: runs a command with those controls asked for. */
#include <err.h>
#include <string.h>
#include <sys/prctl.h>
#include <sysexits.h>
#include <unistd.h>

#define USAGE "usage: speculation [ssbd] [stibp] -- COMMAND"

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(EX_USAGE, USAGE);
	for (argv++; *argv && strcmp(*argv, "--") != 0; argv++) {
		int feature = strcmp(*argv, "ssbd") ? PR_SPEC_INDIRECT_BRANCH :
						      PR_SPEC_STORE_BYPASS;

		if (feature == PR_SPEC_INDIRECT_BRANCH && strcmp(*argv, "stibp") != 0)
			errx(EX_USAGE, USAGE);
		if (prctl(PR_SET_SPECULATION_CTRL, feature, PR_SPEC_DISABLE, 0, 0))
			err(EX_UNAVAILABLE, "cannot turn %s on", *argv);
	}
	if (!*argv || !argv[1])
		errx(EX_USAGE, USAGE);
	execvp(argv[1], argv + 1);
	err(EX_UNAVAILABLE, "cannot run %s", argv[1]);
}
