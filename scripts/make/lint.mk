# make lint    every linter, or `make tidy/FILE.c` for clang-tidy on one file
# make format  lay out the C
.PHONY: lint lint-format lint-lua lint-types format

C_FILES = $(shell find src spec scripts docs -name '*.[ch]' -o -name draco_shim.cpp)
TIDY = $(addprefix tidy/,$(filter-out src/os/%,$(filter %.c,$(C_FILES))) src/os/$(SYSTEM).c)

lint: $(TIDY) lint-format lint-lua lint-types
lint-format:
	clang-format --dry-run -Werror $(C_FILES)
# luacheck walks a folder before it excludes it, and build may hold a whole Debian.
lint-lua:
	luacheck --quiet $(filter-out build/,$(wildcard */))
lint-types:
	lua-language-server --check=. --checklevel=Warning --logpath=$(BUILD)/luals

tidy/%:
	@clang-tidy --quiet $* -- $(LANGUAGE) $(patsubst -I%,-isystem %,$(LUA_CFLAGS) $(EXR_CFLAGS) $(FONT_CFLAGS)) \
	    -DLUAR_BUILD=baseline -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES)
