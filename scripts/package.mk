# SPDX-License-Identifier: GPL-2.0-only
# What is carried to other machines: a static binary, the source archive and the packages.
# Included by the top-level Makefile.

.PHONY: static dist deb rpm

RELEASE := specctrl-$(VERSION)

static: ## build build/static/specctrl-top, which needs no library
	@scripts/install-packages build static
	+@$(SUBMAKE) $(O)/static/specctrl-top

$(O)/static/libsmartcols.a:
	@mkdir -p $(@D)
	$(Q)library=$$(CC='$(CC)' scripts/build-smartcols) && cp "$$library" $@

# The files that call libarchive are compiled again, to link it in; see lib/libarchive.h.
ARCHIVE_USERS := $(filter-out %/lib/libarchive.c,$(shell grep -lF libarchive.h $(TOOL_SRCS)))
STATIC_OBJS := $(filter-out %/libarchive.o $(ARCHIVE_USERS:%.c=$(O)/%.o),$(TOOL_OBJS)) \
	       $(ARCHIVE_USERS:%.c=$(O)/static/%.o)

$(O)/static/%.o: %.c $(O)/%.o
	@mkdir -p $(@D)
	$(call say,CC)
	$(Q)$(CC) $(TOOL_CPPFLAGS) -DSTATIC_BINARY $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -c -o $@ $<

$(O)/static/specctrl-top: $(STATIC_OBJS) $(O)/static/libsmartcols.a
	$(call say,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -static -s -o $@ $(STATIC_OBJS) -L$(@D) \
		$(shell $(PKG_CONFIG) --static --libs $(LIBRARIES) libarchive) -lm -pthread $(LDLIBS)

# It leaves out what .gitignore names, but needs no git, so that an archive can make its like.
dist: ## pack the sources as build/specctrl-VERSION.tar.gz
	@mkdir -p $(O)
	sed 's,/$$,,; s,^/,./,' .gitignore | tar -czf $(O)/$(RELEASE).tar.gz --exclude=.git \
		--exclude-from=- --sort=name --owner=0 --group=0 --transform='s,^\.,$(RELEASE),S' .

# The packages are built from the archive, by a make that inherits nothing from this one.
AFRESH := env -u MAKEFLAGS -u MAKELEVEL

deb: dist ## build the Debian packages, in build/deb
	@scripts/install-packages build deb
	rm -rf $(O)/deb && mkdir $(O)/deb
	tar -xf $(O)/$(RELEASE).tar.gz -C $(O)/deb
	cd $(O)/deb/$(RELEASE) && $(AFRESH) dpkg-buildpackage --no-sign

# Where rpm is not the system's own, it cannot know what is installed.
rpm: dist ## build the RPM packages, in build/rpm
	@scripts/install-packages build rpm
	rm -rf $(O)/rpm
	$(AFRESH) rpmbuild -ta --define '_topdir $(abspath $(O))/rpm' \
		$(if $(wildcard /etc/debian_version),--nodeps) $(O)/$(RELEASE).tar.gz
