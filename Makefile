# SPDX-License-Identifier: GPL-2.0-only
# The entry point for everything; `make help` lists the targets. Kbuild builds the modules.

# dkms.conf, debian/changelog and contrib/specctrl.spec repeat it, and a test compares them.
VERSION := 0.2.0
O := build
KDIR ?= /lib/modules/$(shell uname -r)/build

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all modules clean help

all: $(O)/specctrl-top ## build specctrl-top

-include tools/specctrl-top/build.mk
-include tests/tests.mk
-include tests/bench/bench.mk
include scripts/install.mk
include scripts/package.mk

modules: ## build the modules for the running kernel, or for the one in KDIR
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

clean: ## remove all that was built
	rm -rf $(O) Module.symvers modules.order .*.cmd .module-common.o
	find module -type f -regextype egrep -regex '.*\.(o|ko|mod|mod\.c|cmd|d|order)' -delete

help: ## list the targets
	@sed -nE 's/^([a-z_-]+):.*## (.*)/\1\t\2/p' $(MAKEFILE_LIST) | sort | expand -t 18
