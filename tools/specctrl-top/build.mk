# SPDX-License-Identifier: GPL-2.0-only
# Builds specctrl-top, its BPF programs and its unit tests. The top-level Makefile includes this.

CLANG ?= clang
LLVM_STRIP ?= llvm-strip
PKG_CONFIG ?= pkg-config
BPFTOOL ?= $(firstword $(shell PATH="$$PATH:/usr/sbin:/sbin" command -v bpftool) bpftool)
CFLAGS ?= -O2 -g

TOOL := tools/specctrl-top
LIBRARIES := libbpf ncursesw json-c smartcols inih libzstd zlib
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wvla \
	-Wno-unused-parameter -Wno-missing-field-initializers

TOOL_SRCS := $(wildcard $(TOOL)/*/*.c $(TOOL)/*/*/*.c)
TOOL_OBJS := $(TOOL_SRCS:%.c=$(O)/%.o)
TOOL_CPPFLAGS = -std=gnu11 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -I$(TOOL) -Ibpf -isystem $(O)/bpf -I$(O) \
	$(patsubst -I%,-isystem %,$(filter -I%,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) libarchive))) \
	-DNCURSES_WIDECHAR
TOOL_LDLIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -ldl -lm -pthread
SKELETONS := $(patsubst %.bpf.c,$(O)/%.skel.h,$(wildcard bpf/*.bpf.c))
GENERATED := $(SKELETONS) $(O)/page.css.h

say = @printf '  %-7s %s\n' $(1) $@; mkdir -p $(@D)
Q := $(if $(V),,@)

$(O)/specctrl-top: $(TOOL_OBJS)
	$(call say,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LDLIBS) $(LDLIBS)

$(O)/$(TOOL)/%.o: $(TOOL)/%.c | $(GENERATED)
	$(call say,CC)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -MD -MP -c -o $@ $<

# These hold the version.
$(addprefix $(O)/$(TOOL)/,cli/help.o cli/cut.o run/feed_live.o view/html/page.o): Makefile

# The pages' style sheet becomes a C string, without its comments.
$(O)/page.css.h: $(TOOL)/view/html/page.css
	$(call say,GEN)
	$(Q)sed -e '/^\/\*/d' -e 's/["\\]/\\&/g' -e 's/^\t*\(.*\)/"\1\\n"/' $< >$@

# The programs declare the few kernel fields that they read, so no kernel's BTF is needed here.
# -mcpu=v2 keeps to the instructions that Linux 5.10 verifies well.
$(O)/bpf/%.bpf.o: bpf/%.bpf.c $(wildcard bpf/*.h)
	$(call say,BPF)
	$(Q)$(CLANG) -target bpf -mcpu=v2 -O2 -g -Wall -fdebug-prefix-map=$(CURDIR)=. \
		-idirafter /usr/include/$(shell $(CC) -print-multiarch) -c -o $@ $<
	$(Q)$(LLVM_STRIP) -g $@

# NOLINT, as the analyser does not believe that libbpf frees a skeleton.
$(O)/bpf/%.skel.h: $(O)/bpf/%.bpf.o
	$(call say,SKEL)
	$(Q){ echo '/* NOLINTBEGIN */' && $(BPFTOOL) gen skeleton $< && echo '/* NOLINTEND */'; } >$@

# Unit tests link against a second copy of the tool's objects, built with the sanitizers.
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_TESTS := $(patsubst %.c,$(O)/%,$(wildcard tests/unit/test_*.c))
UNIT_SRCS := $(filter-out $(TOOL)/cli/main.c tests/unit/test_%,$(TOOL_SRCS) $(wildcard tests/unit/*.c))
UNIT_OBJS := $(UNIT_SRCS:%.c=$(O)/sanitized/%.o)

.PHONY: unit-tests
unit-tests: $(UNIT_TESTS)

$(O)/sanitized/%.o: %.c | $(GENERATED)
	$(call say,CC)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(WARNINGS) $(SANITIZE) -MD -MP -c -o $@ $<

$(O)/sanitized/all.a: $(UNIT_OBJS)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(O)/tests/unit/test_%: $(O)/sanitized/tests/unit/test_%.o $(O)/sanitized/all.a
	$(call say,LINK)
	$(Q)$(CC) $(SANITIZE) -o $@ $^ $(TOOL_LDLIBS) -lcmocka

.SECONDARY:
-include $(TOOL_OBJS:.o=.d) $(UNIT_OBJS:.o=.d) $(wildcard $(O)/sanitized/tests/unit/test_*.d)
