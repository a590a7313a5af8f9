# SPDX-License-Identifier: GPL-2.0-only
# Testing and linting; included by the top-level Makefile.

.PHONY: rig-programs

RIG_PROGRAMS := $(patsubst tests/rig/programs/%.c,$(O)/rig/%,$(wildcard tests/rig/programs/*.c))

RIG_TABLES := $(patsubst tests/rig/acpi/%.asl,$(O)/rig/%.aml,$(wildcard tests/rig/acpi/*.asl))

rig-programs: $(RIG_PROGRAMS) $(RIG_TABLES)

$(RIG_TABLES): $(O)/rig/%.aml: tests/rig/acpi/%.asl tests/rig/acpi/processors.asi
	@mkdir -p $(@D)
	iasl -vs -we -p $@ $< >/dev/null

# Static, so that starting one reads no file from the host.
$(RIG_PROGRAMS): $(O)/rig/%: tests/rig/programs/%.c tests/rig/programs/number.h
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -O2 -Wall -Wextra -Werror -static -s $< -o $@
