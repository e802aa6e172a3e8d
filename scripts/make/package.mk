# make install        under PREFIX (/usr/local), staged in DESTDIR if that is given
# make uninstall      with the same variables
# make dist           build/luar-VERSION.tar.gz, and a rockspec that fetches SOURCE_URL
# make check-install  install by every route, and use what was installed
# make check-fresh    `make demo` and `make test` on a bare Debian 12 and 13, or DEBIAN=13 for one
.PHONY: install uninstall rock install-rock dist check-install check-fresh

VERSION := $(shell sed -n 's/^.define LUAR_VERSION "\(.*\)"/\1/p' src/base/version.h)
RELEASE = luar-$(VERSION)
ROCKSPEC = $(RELEASE)-1.rockspec
SOURCE_URL ?= $(RELEASE).tar.gz
INSTALLER = BUILD='$(BUILD)' VERSION=$(VERSION) ASSETS='$(ASSETS)' SHARED_LIBRARY=$(SHARED_LIBRARY) \
            SONAME=$(SONAME) LOADED_AS=$(LOADED_AS) PC_REQUIRES='$(PC_REQUIRES)' PC_LIBS='$(PC_LIBS)' \
            scripts/package/install

install: all
	@$(INSTALLER) all
uninstall:
	@$(INSTALLER) remove

rock: $(BUILD)/luar $(BUILD)/lua/luar/core.so
install-rock: rock
	@$(INSTALLER) rock

# The files that git tracks, the same bytes every time.
dist: export SOURCE_URL := $(SOURCE_URL)
dist:
	@mkdir -p $(BUILD) && git ls-files -z --error-unmatch . > $(BUILD)/dist-files
	@tar --create --gzip --file $(BUILD)/dist-draft --null --files-from $(BUILD)/dist-files \
		--transform 's|^|$(RELEASE)/|' \
		--owner=0 --group=0 --numeric-owner --mode=u+w,go=rX --mtime=@$$(git log -1 --format=%ct)
	@mv $(BUILD)/dist-draft $(BUILD)/$(RELEASE).tar.gz
	@$(LUA) scripts/package/rockspec.lua "$$SOURCE_URL" < $(ROCKSPEC) > $(BUILD)/$(ROCKSPEC)
	@echo "wrote $(BUILD)/$(RELEASE).tar.gz and $(BUILD)/$(ROCKSPEC)"

check-install: all dist
	@LUAR_BUILD=$(BUILD) $(BUSTED) --pattern=_check spec/package

DEBIAN ?= 12 13
check-fresh:
	@scripts/setup fresh
	@$(MAKE) --keep-going $(DEBIAN:%=check-fresh-%)
check-fresh-%:
	@scripts/package/check-fresh $* $(BUILD)/fresh/debian-$*
