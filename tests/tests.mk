# SPDX-License-Identifier: GPL-2.0-only
# Trying, testing and linting; included by the top-level Makefile. A target that installs
# packages builds in a second make, as the first has read its rules without them.

.PHONY: run demo check test test-all test-debug qualify lint format clang-tidy rig-programs

SUBMAKE := $(MAKE) --no-print-directory -s $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))
PYTEST := /usr/bin/python3 -m pytest --junit-xml=$(O)/tests.xml

run: ## build and open specctrl-top ARGS, with the module if it can be loaded (use sudo)
	@scripts/install-packages build
	+@scripts/as-owner $(SUBMAKE) all
	@exec scripts/run $(O)/specctrl-top $(ARGS)

demo: ## open specctrl-top on an emulated machine: scene=ibrs (the default) or neighbour
	@scripts/install-packages build kernels rig
	+@$(SUBMAKE) all
	@exec scripts/demo $(or $(scene),ibrs) $(ARGS)

# Tests with no guest mostly wait for a terminal or a timer, so two run for each CPU.
AT_ONCE := -n $$((2 * $$(nproc))) --dist loadfile
KERNELS := 6.12 newest 6.1 5.10 6.12-rt

check: ## run the unit and command-line tests, which need no root, network or emulator
	+@$(SUBMAKE) all unit-tests
	$(PYTEST) -q $(AT_ONCE) -m 'not (network or slow or full)' \
		$(or $(ARGS),tests/test_cmocka.py tests/cli)

# Guests measure time, so their tests run one at a time, and after the others.
test: ## run the tests, or those that ARGS selects for pytest
	@scripts/install-packages build kernels rig test
	+@$(SUBMAKE) rig-build-qemu $(if $(ARGS),,$(KERNELS:%=rig-modules-%)) \
		rig-get-prometheus rig-get-field-tools all unit-tests
ifdef ARGS
	$(PYTEST) $(ARGS)
else
	$(PYTEST) --junit-xml=$(O)/tests-host.xml $(AT_ONCE) --ignore=tests/vm; host=$$?; \
		$(PYTEST) tests/vm && exit $$host
endif

# These are targets so that one can be fetched while another is built.
rig-build-qemu rig-get-prometheus rig-get-field-tools: rig-%:
	tests/rig/$* >/dev/null

$(KERNELS:%=rig-modules-%): rig-modules-%:
	tests/rig/build-modules $*

test-all: ## run the tests, on the wider matrix of kernels too
	@scripts/install-packages build kernels rig test full
	@$(MAKE) --no-print-directory test PYTEST='$(PYTEST) -m "not debug and not qualify"'

test-debug: ## mistreat the modules on a kernel with KASAN, lockdep and kmemleak
	@scripts/install-packages build kernels rig test debug
	+@$(SUBMAKE) all
	tests/rig/build-qemu
	tests/rig/build-modules debug
	$(PYTEST) -m debug $(or $(ARGS),tests/debug)

qualify: ## hold the tool and the modules to the ledger on your own kernel: kernel=BUILD_TREE
	$(if $(kernel),,$(error name a kernel's build tree, as in: make qualify kernel=~/linux))
	@scripts/install-packages build kernels rig test
	+@$(SUBMAKE) all
	SPECCTRL_KERNEL='$(kernel)' $(PYTEST) -v -s -m qualify tests/qualify $(ARGS)

lint: ## run the linters, or those named in ARGS
	@scripts/install-packages build kernels lint
	+@scripts/lint $(ARGS)

format: ## format the C files
	@scripts/install-packages lint
	@scripts/lint --format

include tests/fuzz/fuzz.mk

RIG_SRCS := $(wildcard tests/rig/programs/*.c)
RIG_CPPFLAGS := -D_GNU_SOURCE
RIG_PROGRAMS := $(RIG_SRCS:tests/rig/programs/%.c=$(O)/rig/%)
RIG_TABLES := $(patsubst tests/rig/acpi/%.asl,$(O)/rig/%.aml,$(wildcard tests/rig/acpi/*.asl))

rig-programs: $(RIG_PROGRAMS) $(RIG_TABLES)

# Static, so that starting one reads no file from the host.
$(RIG_PROGRAMS): $(O)/rig/%: tests/rig/programs/%.c $(wildcard tests/rig/programs/*.h)
	@mkdir -p $(@D)
	$(CC) $(RIG_CPPFLAGS) -O2 -Wall -Wextra -Werror -static -s $< -o $@

$(RIG_TABLES): $(O)/rig/%.aml: tests/rig/acpi/%.asl tests/rig/acpi/processors.asi
	@mkdir -p $(@D)
	iasl -vs -we -p $@ $< >/dev/null

# One run a file: clang-tidy 14 misjudges va_list in all files but the first.
TIDY = clang-tidy --quiet $< -- -fno-caret-diagnostics

clang-tidy: $(patsubst %.c,$(O)/%.tidy,$(TOOL_SRCS) $(RIG_SRCS))

# The analyzer is slow, so a file is checked again only when it had to be compiled again.
$(O)/tools/%.tidy: tools/%.c $(O)/tools/%.o $(GENERATED) .clang-tidy tests/tests.mk
	$(TIDY) $(TOOL_CPPFLAGS)
	@touch $@

$(O)/tests/rig/programs/%.tidy: tests/rig/programs/%.c $(O)/rig/% .clang-tidy tests/tests.mk
	$(TIDY) $(RIG_CPPFLAGS)
	@mkdir -p $(@D) && touch $@
