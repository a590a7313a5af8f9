# SPDX-License-Identifier: GPL-2.0-only
# Installing and removing; included by the top-level Makefile. Nothing here loads or starts anything.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/specctrl-top
UNITDIR ?= $(PREFIX)/lib/systemd/system
RST2MAN ?= rst2man
DEPMOD ?= PATH="$$PATH:/usr/sbin:/sbin" depmod

.PHONY: man install uninstall modules_install modules_uninstall dkms_install

man: $(O)/specctrl-top.8 ## build the man page

$(O)/specctrl-top.8: Documentation/reference/specctrl-top.rst
	$(call say,MAN)
	$(Q)$(RST2MAN) --halt=warning $< $@

DOCUMENTS := $(patsubst Documentation/%,%,$(filter-out %/specctrl-top.rst, \
	$(wildcard $(addprefix Documentation/,*.rst reference/*.rst images/* ABI/testing/*))))

# $(call each-file,ACTION) calls ACTION with the mode, source and place of all that is installed.
define each-file
$(call $(1),755,$(O)/specctrl-top,$(BINDIR)/specctrl-top)
$(call $(1),644,$(O)/specctrl-top.8,$(MANDIR)/man8/specctrl-top.8)
$(call $(1),644,contrib/specctrl-top.bash,$(DATADIR)/bash-completion/completions/specctrl-top)
$(call $(1),644,contrib/specctrl-export.service,$(UNITDIR)/specctrl-export.service)
$(call $(1),644,contrib/specctrl.rules.yml,$(DATADIR)/specctrl/specctrl.rules.yml)
$(call $(1),644,contrib/sos/specctrl.py,$(DATADIR)/specctrl/sos/specctrl.py)
$(foreach file,$(DOCUMENTS),$(call $(1),644,Documentation/$(file),$(DOCDIR)/$(file))
)
endef

put = install -D -m $(1) $(2) "$(DESTDIR)$(3)"
remove = rm -f "$(DESTDIR)$(3)"

install: all man ## install the tool and its manual under PREFIX (/usr/local), in DESTDIR
	$(call each-file,put)
	sed -i 's|^ExecStart=|&$(BINDIR)/|' "$(DESTDIR)$(UNITDIR)/specctrl-export.service"

uninstall: ## remove what install put there
	$(call each-file,remove)
	for folder in "$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(DATADIR)/specctrl"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done

MODULES := spec_ctrl_msrs.ko ibrs_off.ko
KERNEL_RELEASE = $(or \
	$(shell sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' $(KDIR)/include/generated/utsrelease.h), \
	$(error $(KDIR) has no kernel's headers: install them, or set KDIR))
MODULE_HOME = $(DESTDIR)/lib/modules/$(KERNEL_RELEASE)

# A staging folder has no index of modules, and must not gain one.
reindex = [ ! -e "$(MODULE_HOME)/modules.dep" ] || $(DEPMOD) -b "$(DESTDIR)/" $(KERNEL_RELEASE)

# Kbuild's own target skips depmod where the headers have no System.map, as Debian's have not.
modules_install: modules ## install the modules where modprobe finds them, in DESTDIR
	install -D -m 644 -t "$(MODULE_HOME)/updates" $(addprefix module/,$(MODULES))
	$(reindex)

modules_uninstall: ## remove what modules_install put there
	rm -f $(foreach module,$(MODULES),"$(MODULE_HOME)/updates/$(module)")
	$(reindex)

# For the packages: the modules' sources, where DKMS looks for them.
dkms_install:
	for file in dkms.conf Kbuild module/Kbuild $(filter-out %.mod.c, \
		$(wildcard module/*.[ch] module/*/*.[ch])); do \
		$(call put,644,$$file,/usr/src/specctrl-$(VERSION)/$$file) || exit; done
