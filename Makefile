# make           build/luar, and the module build/lua/luar/core.so for stock Lua
# make demo      install what is missing, build, and draw chess.png
# make clean
# The other targets are in scripts/make, a file for each topic.
BUILD ?= build
CFLAGS ?= -O2 -g
include scripts/make/os.mk
LUA_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags lua5.4)
EXR_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags-only-I OpenEXR)
FONT_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags-only-I freetype2 harfbuzz)
LIBS = $(strip $(SYSTEM_LDFLAGS) -ldeflate -lz $(SYSTEM_LIBS) -lm)
MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),-j$(shell getconf _NPROCESSORS_ONLN)) --no-print-directory

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
LANGUAGE = -std=c11 -D_GNU_SOURCE -Isrc $(SYSTEM_CFLAGS) $(WARNINGS)
ALL_CFLAGS = $(LANGUAGE) -fPIC -fvisibility=hidden -fno-math-errno -ffp-contract=off -pthread $(CFLAGS)

ISAS = baseline $(if $(filter x86_64-%,$(TARGET)),avx2 avx512)
# Kernels move structs of vectors about without regard to what is in their lanes.
KERNEL_FLAGS = -ffp-contract=fast -fno-strict-aliasing
# gcc copies structs of vectors in narrow pieces, which stalls the wide loads that follow, unless told otherwise.
# Its version 12 then miscompiles some constants, by wrongly broadcasting them; the last flag turns that off.
WIDE_MOVES = -mmove-max=$(1) -mstore-max=$(1) -mmemcpy-strategy=vector_loop:2048:align,libcall:-1:noalign \
             -mmemset-strategy=vector_loop:2048:align,libcall:-1:noalign -mtune-ctrl=^inter_unit_moves_to_vec
cc_accepts = $(shell $(CC) $(1) -E -xc /dev/null >/dev/null 2>&1 && echo yes)
HAS_WIDE_MOVES := $(call cc_accepts,$(call WIDE_MOVES,128))
# Before gcc 11 and clang 12, the levels of x86-64 had no names.
HAS_LEVELS := $(call cc_accepts,-march=x86-64-v3)
LEVEL_3 = $(if $(HAS_LEVELS),-march=x86-64-v3,-mavx2 -mfma -mbmi -mbmi2 -mf16c -mlzcnt -mmovbe)
LEVEL_4 = $(if $(HAS_LEVELS),-march=x86-64-v4,$(LEVEL_3) $(addprefix -mavx512,f bw cd dq vl))
FLAGS_avx2 = $(LEVEL_3) $(if $(HAS_WIDE_MOVES),$(call WIDE_MOVES,256))
FLAGS_avx512 = $(LEVEL_4) $(if $(HAS_WIDE_MOVES),$(call WIDE_MOVES,512))

SOURCES := src/os/$(SYSTEM).c $(filter-out src/os/%,$(wildcard src/*/*.c src/*/*/*.c))
KERNELS := $(filter %.simd.c,$(SOURCES))
CORE := $(filter-out $(KERNELS) src/api/% src/bindings/% src/host/% src/platform/%,$(SOURCES))
ASSETS := $(shell find assets/boxels assets/levels assets/project assets/*.ini -type f ! -name '.*')
LIBRARY := $(sort $(shell find lua/luar -name '[!.]*.lua') $(ASSETS))
objects = $(patsubst src/%.c,$(BUILD)/obj/%.o,$(1))
CORE_OBJECTS = $(foreach isa,$(ISAS),$(KERNELS:src/%.simd.c=$(BUILD)/obj/%.$(isa).o)) $(call objects,$(CORE)) \
               $(BUILD)/obj/shading/microfacet_tables.o
BINDING_OBJECTS = $(call objects,$(filter src/bindings/% src/platform/%,$(SOURCES)))
HOST_OBJECTS = $(call objects,$(filter src/host/%,$(SOURCES))) $(BUILD)/obj/host/modules.o

.PHONY: all demo clean
.DELETE_ON_ERROR:

all: $(BUILD)/luar $(BUILD)/lua/luar/core.so

$(BUILD)/luar: $(CORE_OBJECTS) $(BINDING_OBJECTS) $(HOST_OBJECTS)
	@echo "link $@"
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LUA_LIBS) $(LIBS) -o $@

$(BUILD)/lua/luar/core.so: $(CORE_OBJECTS) $(BINDING_OBJECTS)
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(MODULE_FLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BINDING_OBJECTS) $(HOST_OBJECTS): ALL_CFLAGS += $(LUA_CFLAGS)
$(BUILD)/obj/formats/exr/%.o: ALL_CFLAGS += $(EXR_CFLAGS:-I%=-isystem %)
$(BUILD)/obj/formats/outlines/font_file.o: ALL_CFLAGS += $(FONT_CFLAGS:-I%=-isystem %)

$(BUILD)/obj/%.o: src/%.c
	@echo "cc $<" && mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

define KERNEL_RULE
$$(BUILD)/obj/%.$(1).o: src/%.simd.c
	@echo "cc $$< ($(1))" && mkdir -p $$(@D)
	@$$(CC) $$(ALL_CFLAGS) $$(KERNEL_FLAGS) $$(FLAGS_$(1)) -DLUAR_BUILD=$(1) -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

$(BUILD)/obj/canvas/font.o: $(wildcard assets/fonts/*.otf)

# The folders are there to notice a module that has gone.
$(BUILD)/obj/host/modules.o: scripts/embed.lua src/host/library.h $(LIBRARY) $(sort $(dir $(LIBRARY)))
	@echo "embed lua/luar" && mkdir -p $(@D)
	@$(LUA) scripts/embed.lua $(LIBRARY) > $(@:.o=.c)
	@$(CC) $(ALL_CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/obj/shading/microfacet_tables.o: scripts/microfacet_tables.lua src/shading/bsdf/microfacet_tables.h
	@echo "integrate $<" && mkdir -p $(@D)
	@$(LUA) $^ > $(@:.o=.c)
	@$(CC) $(ALL_CFLAGS) -c $(@:.o=.c) -o $@

demo:
	@scripts/setup build
	@$(MAKE) all
	$(BUILD)/luar render scenes/chess.lua -o chess.png

clean:
	rm -rf $(BUILD)

include $(filter-out %/os.mk,$(wildcard scripts/make/*.mk))
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
