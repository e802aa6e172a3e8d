# make test      install what is missing, build, and run the specs (SPEC=spec/x_spec.lua for some)
# make sanitize  the specs under AddressSanitizer and UBSan
# make hunt      check what must hold for any scene, on the random ones from SEEDS="FIRST LAST"
.PHONY: test specs spec-programs sanitize hunt

test:
	@scripts/setup build test
	@$(MAKE) specs

# Debian's busted would start Lua 5.1.
BUSTED = $(LUA) "$$(command -v busted)"
spec-programs: all $(foreach isa,$(ISAS),$(BUILD)/spec/samplers-$(isa) $(BUILD)/spec/lobes-$(isa))
specs: spec-programs
	@LUAR_BUILD=$(BUILD) $(BUSTED) $(SPEC)

SEEDS ?= 1 100
hunt: $(BUILD)/luar
	@$< run spec/invariants/hunt.lua $(SEEDS)

define link_kernel_spec
@echo "link $@" && mkdir -p $(@D)
@$(CC) $(ALL_CFLAGS) $(KERNEL_FLAGS) $(FLAGS_$*) -DLUAR_BUILD=$* -c $< -o $@.o
@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $@.o $(CORE_OBJECTS) $(LIBS) -o $@
endef

$(BUILD)/spec/samplers-%: spec/shading/samplers.c spec/shading/chi_square.h $(CORE_OBJECTS)
	$(link_kernel_spec)
$(BUILD)/spec/lobes-%: spec/shading/lobes.c spec/shading/chi_square.h $(CORE_OBJECTS)
	$(link_kernel_spec)

# These builds only check, so they optimise less, which leaves gcc unsure of what is initialised.
QUICK = -O1 -Wno-maybe-uninitialized

# The host runs busted here, since stock Lua lacks the sanitizers' runtime.
# stb's JPEG writer shifts bits into the sign, which gcc and clang define.
# Their runtime loads the system's C++ library, which is too old for conda's denoiser.
SANITIZERS = -fsanitize=address,undefined -fno-sanitize=shift-base -fno-sanitize-recover=all
SANITIZED = BUILD=$(BUILD)/sanitize CFLAGS='$(QUICK) -g1 $(SANITIZERS)' BUSTED='$$(BUILD)/luar test'
# The specs take three times as long here, so two halves run side by side.
HALF_library = spec/luar
HALF_rest = $(sort $(shell find spec -name '*_spec.lua' ! -path 'spec/luar/*'))
HALF_chosen = $(SPEC)
sanitize:
	@$(MAKE) spec-programs $(SANITIZED)
	@LSAN_OPTIONS=suppressions=$(CURDIR)/spec/support/leaks.supp:print_suppressions=0 LUAR_OIDN= \
	    $(MAKE) --keep-going --output-sync $(addprefix half-,$(if $(SPEC),chosen,library rest)) $(SANITIZED)
half-%:
	@LUAR_BUILD=$(BUILD) $(BUSTED) $(HALF_$*)
