# make check-macos  compile and link for macOS with zig, which has its C headers; MACOS_CPU=x86_64 for Intel
.PHONY: check-macos

ZIG ?= zig
MACOS_CPU ?= aarch64
MACOS = $(BUILD)/macos-$(MACOS_CPU)
MACOS_STUBS = $(patsubst %,$(MACOS)/stubs/lib%.tbd,lua5.4 deflate z iconv) $(MACOS)/stubs/runtime.c
STUB_CPUS = arm64-macos, x86_64-macos

# The linker needs only the names that a library exports, which are the same on every system. With those
# accounted for, any other that macOS lacks is an error.
$(MACOS)/stubs/lib%.tbd:
	@mkdir -p $(@D)
	@printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [ %s ]\ninstall-name: %s\n' '$(STUB_CPUS)' /usr/lib/lib$*.dylib > $@
	@printf 'exports:\n  - targets: [ %s ]\n    symbols: [ %s ]\n...\n' '$(STUB_CPUS)' \
	    "$$($(call exports_of,$*) | sed 's/^/_/' | paste -sd,)" >> $@
exports_of = $(if $(filter iconv,$(1)),printf '%s\n' iconv iconv_open iconv_close,\
             nm -D --defined-only $(shell $(CC) -print-file-name=lib$(1).so) | sed -n 's/.* [TDR] \([^@]*\).*/\1/p')

# __builtin_cpu_supports reads this, which clang's runtime has and zig's lacks.
$(MACOS)/stubs/runtime.c:
	@mkdir -p $(@D) && echo 'unsigned __cpu_model[4];' > $@

# Other libraries' headers are this system's. Unless it is told not to, zig adds UBSan at -O0. It has its own
# names for the levels of x86-64.
check-macos: $(MACOS_STUBS)
	@ZIG_GLOBAL_CACHE_DIR=$(abspath $(BUILD))/zig-cache $(MAKE) all BUILD=$(MACOS) \
	    CC='$(ZIG) cc -target $(MACOS_CPU)-macos.13.0' AR='$(ZIG) ar' \
	    LDFLAGS='-L$(MACOS)/stubs $(MACOS)/stubs/runtime.c' \
	    LEVEL_3=-march=x86_64_v3 LEVEL_4=-march=x86_64_v4 \
	    CFLAGS='-O0 -g0 -fno-sanitize=undefined -Werror -idirafter /usr/include/$(TARGET) -idirafter /usr/include'
