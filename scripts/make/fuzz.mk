# make fuzz  libFuzzer on each file reader that is written in C, and on that of glTF; `make fuzz-obj` for one
.PHONY: fuzz fuzz-gltf fuzz-build

FUZZ_SECONDS ?= 600
FUZZED = BUILD=$(BUILD)/fuzz CC=clang \
         CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION'
run_fuzzer = mkdir -p $(BUILD)/fuzz/$(1)-corpus && $(BUILD)/fuzz/read-$(1) -max_total_time=$(FUZZ_SECONDS) $(2) \
             -artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/$(1)-corpus spec/fuzz/seeds/$(1)

fuzz: fuzz-obj fuzz-nff fuzz-points fuzz-ply fuzz-stl fuzz-shard fuzz-pfm fuzz-png fuzz-npy fuzz-metadata fuzz-gltf
fuzz: fuzz-vox fuzz-3mf
fuzz-%: fuzz-build
	@clang $(LANGUAGE) -O1 -g $(SANITIZERS) -fsanitize=fuzzer -DREADER=fuzz_$* spec/fuzz/readers.c \
		$(BUILD)/fuzz/core.a $(LIBS) -o $(BUILD)/fuzz/read-$*
	$(call run_fuzzer,$*,-timeout=10)

# Any file may expand to 512 MB, which takes a while under the sanitizers.
fuzz-gltf: fuzz-build
	@$(MAKE) $(BUILD)/fuzz/libluar.a $(FUZZED)
	@clang $(LANGUAGE) $(LUA_CFLAGS) -O1 -g $(SANITIZERS) -fsanitize=fuzzer spec/fuzz/gltf.c \
		$(BUILD)/fuzz/libluar.a $(LIBRARY_LUA_LIBS) $(LIBS) -o $(BUILD)/fuzz/read-gltf
	$(call run_fuzzer,gltf,-timeout=120 -rss_limit_mb=8192 -detect_leaks=0)

fuzz-build:
	@scripts/setup build fuzz
	@$(MAKE) $(BUILD)/fuzz/core.a $(FUZZED)

$(BUILD)/core.a: $(CORE_OBJECTS)
	@rm -f $@ && $(AR) qcs $@ $^
