# make fuzz  libFuzzer on each file reader that is written in C, or `make fuzz-obj` for one
.PHONY: fuzz fuzz-build

FUZZ_SECONDS ?= 600
fuzz: fuzz-obj fuzz-nff fuzz-points fuzz-ply fuzz-stl fuzz-shard fuzz-pfm fuzz-png fuzz-npy fuzz-metadata
fuzz-%: fuzz-build
	@clang $(LANGUAGE) -O1 -g $(SANITIZERS) -fsanitize=fuzzer -DREADER=fuzz_$* spec/fuzz/readers.c \
		$(BUILD)/fuzz/core.a $(LIBS) -o $(BUILD)/fuzz/read-$*
	@mkdir -p $(BUILD)/fuzz/$*-corpus
	$(BUILD)/fuzz/read-$* -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(BUILD)/fuzz/ \
		$(BUILD)/fuzz/$*-corpus spec/fuzz/seeds/$*

fuzz-build:
	@scripts/setup build fuzz
	@$(MAKE) $(BUILD)/fuzz/core.a BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION'

$(BUILD)/core.a: $(call objects,$(CORE))
	@rm -f $@ && $(AR) rcs $@ $^
