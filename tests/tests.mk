# SPDX-License-Identifier: GPL-2.0-only
# Testing and linting; included by the top-level Makefile.

.PHONY: rig-programs

RIG_PROGRAMS := $(patsubst tests/rig/programs/%.c,$(O)/rig/%,$(wildcard tests/rig/programs/*.c))

rig-programs: $(RIG_PROGRAMS)

# Static, so that starting one reads no file from the host.
$(RIG_PROGRAMS): $(O)/rig/%: tests/rig/programs/%.c tests/rig/programs/number.h
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -O2 -Wall -Wextra -Werror -static -s $< -o $@
