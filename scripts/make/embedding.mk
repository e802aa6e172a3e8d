# make races       two contexts at once, under ThreadSanitizer
# make exhaustion  fail each allocation in turn; LUA_STRIDE=N tries only one in N of Lua's
.PHONY: races exhaustion

API_SCENES = $(sort $(wildcard spec/api/scenes/*.lua))
STATIC_LUA = -Wl,-Bstatic $(LIBRARY_LUA_LIBS) -Wl,-Bdynamic
LUA_STRIDE ?= 1

# Apple's linker has no --wrap.
spec-programs: $(BUILD)/spec/api $(if $(filter linux,$(SYSTEM)),$(BUILD)/spec/exhaustion)

$(BUILD)/spec/api: $(wildcard spec/api/cases/*.[ch]) src/luar.h $(BUILD)/$(SHARED_LIBRARY)
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LUA_CFLAGS) $(LDFLAGS) $(filter-out %.h,$^) $(LIBRARY_LUA_LIBS) -lm -o $@ \
	    -Wl,-rpath,'$(ORIGIN)/..'

exhaustion: $(BUILD)/spec/exhaustion
	@$< $(LUA_STRIDE) $(BUILD)/spec/exhaustion.png $(API_SCENES)

$(BUILD)/spec/exhaustion: spec/api/exhaustion.c spec/api/failing_heap.c spec/api/failing_heap.h $(BUILD)/libluar.a
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(filter-out %.h,$^) $(STATIC_LUA) $(LIBS) -o $@ \
	    -Wl,--wrap=malloc,--wrap=realloc,--wrap=posix_memalign,--wrap=free,--wrap=fork

# The kernels are the same source for every instruction set, so only the baseline is built again, and run.
WIDE_KERNELS = $(foreach isa,$(filter-out baseline,$(ISAS)),$(filter %.$(isa).o,$(CORE_OBJECTS)))
races: $(WIDE_KERNELS)
	@$(MAKE) $(BUILD)/races/spec/races BUILD=$(BUILD)/races ISAS=baseline PREBUILT='$^' \
	    CFLAGS='$(QUICK) -g1 -fsanitize=thread'
	LUAR_ISA=baseline $(BUILD)/races/spec/races $(API_SCENES)

$(BUILD)/spec/races: spec/api/races.c $(BUILD)/libluar.a
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(PREBUILT) $(LIBRARY_LUA_LIBS) $(LIBS) -o $@

$(addprefix $(BUILD)/bench/,embedding feeding lidar): $(BUILD)/bench/%: scripts/bench/%.c $(BUILD)/$(SHARED_LIBRARY)
	$(call link_bench,$(BUILD)/$(SHARED_LIBRARY) -Xlinker -rpath -Xlinker $(abspath $(BUILD)))
