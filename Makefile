BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -Isrc -fPIC -fvisibility=hidden -fno-math-errno -ffp-contract=off -pthread \
             $(WARNINGS) $(CFLAGS)

TARGET := $(shell $(CC) -dumpmachine)
ISAS = baseline $(if $(filter x86_64-%,$(TARGET)),avx2 avx512)
KERNEL_FLAGS = -ffp-contract=fast
FLAGS_avx2 = -march=x86-64-v3
# gcc 12 miscompiles copies of constants with wider moves than these.
FLAGS_avx512 := -march=x86-64-v4 $(shell $(CC) -mstore-max=128 -E -xc /dev/null >/dev/null 2>&1 && echo -mstore-max=128 -mmove-max=128)

KERNELS := $(wildcard src/*/*.simd.c)
CORE := $(filter-out $(KERNELS) src/bindings/% src/host/%,$(wildcard src/*/*.c))
CORE_OBJECTS = $(CORE:src/%.c=$(BUILD)/obj/%.o) $(foreach isa,$(ISAS),$(KERNELS:src/%.simd.c=$(BUILD)/obj/%.$(isa).o))

core: $(CORE_OBJECTS)

$(BUILD)/obj/%.o: src/%.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

define KERNEL_RULE
$$(BUILD)/obj/%.$(1).o: src/%.simd.c
	@mkdir -p $$(@D)
	$$(CC) $$(ALL_CFLAGS) $$(KERNEL_FLAGS) $$(FLAGS_$(1)) -DLUAR_BUILD=$(1) -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

-include $(wildcard $(BUILD)/obj/*/*.d)
