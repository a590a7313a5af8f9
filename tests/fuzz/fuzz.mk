# SPDX-License-Identifier: GPL-2.0-only
# One program holds every libFuzzer target, with a third copy of the tool's objects.

FUZZ_SANITIZE := $(SANITIZE) -fsanitize=float-cast-overflow -gline-tables-only
FUZZ_COVERAGE := -fsanitize=fuzzer-no-link
FUZZ_SRCS := $(filter-out $(TOOL)/cli/main.c,$(TOOL_SRCS)) $(wildcard tests/fuzz/*.c)
FUZZ_OBJS := $(FUZZ_SRCS:%.c=$(O)/fuzz/%.o)

.PHONY: fuzz
fuzz: ## fuzz each parser for a minute; ARGS may give seconds and targets
	@scripts/install-packages build fuzz
	+@$(SUBMAKE) $(O)/fuzz/fuzzer
	@PYTHONPATH=tests:tests/cli tests/fuzz/run $(O)/fuzz $(ARGS)

# Tracing each comparison in a walk over 32,768 CPUs would take most of the time.
$(O)/fuzz/$(TOOL)/lib/cpuset.o: FUZZ_COVERAGE += -fno-sanitize-coverage=trace-cmp

$(O)/fuzz/%.o: %.c | $(GENERATED)
	$(call say,CC)
	$(Q)$(CLANG) $(TOOL_CPPFLAGS) $(WARNINGS) $(FUZZ_SANITIZE) $(FUZZ_COVERAGE) -MD -MP -c -o $@ $<

$(O)/fuzz/fuzzer: $(FUZZ_OBJS)
	$(call say,LINK)
	$(Q)$(CLANG) $(FUZZ_SANITIZE) -fsanitize=fuzzer -Wl,--wrap=exit -o $@ $^ $(TOOL_LDLIBS) \
		$(shell $(PKG_CONFIG) --libs libarchive)

-include $(FUZZ_OBJS:.o=.d)
