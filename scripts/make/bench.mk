# make bench     time luar beside whichever peers are installed; BENCH=--help lists the choices
# LUAR_PEERS is the prefix under which Embree and OSPRay are installed.
LUAR_PEERS ?= /usr
PEER_CFLAGS = -idirafter $(LUAR_PEERS)/include
# By its path, so that the prefix's copies of other libraries are not linked too.
peer_library = $(firstword $(wildcard $(LUAR_PEERS)/lib*/lib$(1).so $(LUAR_PEERS)/lib/$(TARGET)/lib$(1).so))
link_peer = $(call peer_library,$(1)) -Wl,-rpath,$(dir $(call peer_library,$(1)))

BENCH_PROGRAMS = stopwatch stb_png $(if $(call peer_library,embree4),compare_rays.so) $(if $(call peer_library,ospray),ospray)

.PHONY: bench bench-programs
bench: bench-programs
	@LUAR_BUILD=$(BUILD) $(BUILD)/luar run scripts/bench/main.lua $(BENCH)
bench-programs: $(BUILD)/luar $(BENCH_PROGRAMS:%=$(BUILD)/bench/%)

RAYS_KERNELS := $(wildcard scripts/bench/rays/*.simd.c)
RAYS_OBJECTS = $(foreach isa,$(ISAS),$(RAYS_KERNELS:scripts/bench/rays/%.simd.c=$(BUILD)/obj/bench-rays/%.$(isa).o))

# Embree's threads outlive Lua, so the module is never unloaded.
$(BUILD)/bench/compare_rays.so: scripts/bench/rays/module.c $(RAYS_OBJECTS) $(CORE_OBJECTS) $(BINDING_OBJECTS)
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LUA_CFLAGS) -shared -Wl,-z,nodelete $(LDFLAGS) $^ $(call link_peer,embree4) $(LIBS) -o $@

define RAYS_RULE
$$(BUILD)/obj/bench-rays/%.$(1).o: scripts/bench/rays/%.simd.c
	@echo "cc $$< ($(1))" && mkdir -p $$(@D)
	@$$(CC) $$(ALL_CFLAGS) $$(KERNEL_FLAGS) $$(FLAGS_$(1)) $$(PEER_CFLAGS) -DLUAR_BUILD=$(1) -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call RAYS_RULE,$(isa))))

define link_bench
@echo "link $@" && mkdir -p $(@D)
@$(CC) $(ALL_CFLAGS) $(PEER_CFLAGS) $(LDFLAGS) $< $(1) -lm -o $@
endef

$(BUILD)/bench/stopwatch: scripts/bench/stopwatch.c
	$(call link_bench)
$(BUILD)/bench/%: scripts/bench/peers/%.c
	$(call link_bench,$(BENCH_FLAGS_$*))
$(BUILD)/bench/marble-%: scripts/bench/peers/marble.c $(wildcard src/math/*.h)
	$(call link_bench,$(KERNEL_FLAGS) $(FLAGS_$*))
BENCH_FLAGS_stb_png = -lstb
BENCH_FLAGS_ospray = $(call link_peer,ospray)
BENCH_FLAGS_fluid_scalar = -march=native -fno-tree-vectorize -ffp-contract=fast

# Embree may need the C++ library that came with it.
$(BUILD)/bench/obj: scripts/bench/peers/obj.cpp
	$(CXX) -O2 $(PEER_CFLAGS) $< $(call link_peer,embree4) -L$(LUAR_PEERS)/lib -ltinyobjloader -o $@

# clang-tidy checks a peer's driver wherever that peer is installed.
tidy/scripts/bench/%: LANGUAGE += $(PEER_CFLAGS)
UNCHECKED = $(if $(call peer_library,embree4),,$(wildcard scripts/bench/rays/embree*.c)) \
            $(if $(call peer_library,ospray),,scripts/bench/peers/ospray.c)
$(UNCHECKED:%=tidy/%): ;
