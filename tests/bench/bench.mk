# SPDX-License-Identifier: GPL-2.0-only
# The benchmarks; included by the top-level Makefile.

.PHONY: bench

bench: ## measure what specctrl costs, or only the sections and tools in ARGS
	@scripts/install-packages build kernels rig bench
	+@$(SUBMAKE) all rig-programs $(O)/bench/day
	@PYTHONPATH=tests:tests/vm:tests/cli /usr/bin/python3 -m bench $(ARGS)

$(O)/bench/day: tests/bench/day.c $(filter-out %/cli/main.o,$(TOOL_OBJS))
	$(call say,LINK)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(WARNINGS) $(CFLAGS) -o $@ $^ $(TOOL_LDLIBS)
