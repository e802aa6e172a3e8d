# What differs between operating systems in the build, as src/os has what differs in the code.
# All that `make` and `make install` read must suit GNU make 3.81, which is the one that macOS has.
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
SYSTEM := $(if $(findstring darwin,$(TARGET))$(findstring macos,$(TARGET)),macos,linux)

ifeq ($(SYSTEM),linux)
PKG_CONFIG ?= pkg-config
LUA ?= lua5.4
# Linked into the binary, Lua starts and runs faster. -E still lets scripts load C modules.
LUA_LIBS ?= -Wl,-E,-Bstatic $(shell $(PKG_CONFIG) --libs lua5.4) -Wl,-Bdynamic
SYSTEM_LIBS = -ldl
MODULE_FLAGS = -shared
CXX_LIBRARY_FLAGS = -s -shared -lstdc++
ORIGIN = $$ORIGIN

SHARED_LIBRARY = libluar.so
SONAME = libluar.so.$(ABI)
LOADED_AS = $(SONAME)
SHARED_FLAGS = -shared -Wl,-soname,$(LOADED_AS)
PC_REQUIRES = lua5.4 zlib
PC_LIBS = $(LIBS)
else
ifndef HOMEBREW_PREFIX
HOMEBREW_PREFIX := $(shell brew --prefix 2>/dev/null || echo /opt/homebrew)
endif
# Homebrew keeps Lua 5.4 out of its common folders.
LUA_PREFIX = $(HOMEBREW_PREFIX)/opt/lua@5.4
PKG_CONFIG ?= PKG_CONFIG_PATH="$$PKG_CONFIG_PATH:$(LUA_PREFIX)/lib/pkgconfig" pkg-config
LUA ?= $(firstword $(wildcard $(LUA_PREFIX)/bin/lua5.4) lua5.4)
LUA_LIBS ?= $(LIBRARY_LUA_LIBS)
SYSTEM_CFLAGS = -isystem $(HOMEBREW_PREFIX)/include -DLUAR_HOMEBREW='"$(HOMEBREW_PREFIX)"'
SYSTEM_LDFLAGS = $(addprefix -L,$(wildcard $(HOMEBREW_PREFIX)/lib))
SYSTEM_LIBS = -liconv
# The module takes Lua's functions from whichever program loads it. Lua names it .so here too.
MODULE_FLAGS = -shared -undefined dynamic_lookup
CXX_LIBRARY_FLAGS = -Wl,-x -dynamiclib -lc++
ORIGIN = @loader_path

SHARED_LIBRARY = libluar.dylib
SONAME = libluar.$(ABI).dylib
LOADED_AS = @rpath/$(SONAME)
SHARED_FLAGS = -dynamiclib -Wl,-install_name,$(LOADED_AS)
PC_LIBS = $(LIBRARY_LUA_LIBS) $(LIBS)
endif
