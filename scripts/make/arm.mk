# make check-arm  build for 64-bit Arm, and run the specs of the NEON kernels under QEMU (SPEC=... for others)
.PHONY: check-arm

ARM = $(BUILD)/aarch64
ARM_ROOT = $(ARM)/root
ARM_PROGRAMS = luar spec/samplers-baseline spec/lobes-baseline

# Emulation is some twenty times slower, which rules out the specs that draw millions of samples.
# The topics run side by side, the longest first.
ARM_TOPICS = simulation tracing shading tapes
ARM_tracing = spec/trace/traversal_spec.lua spec/geometry \
              $(patsubst %,spec/scene/%_spec.lua,instances changes large_scenes)
ARM_shading = $(patsubst %,spec/shading/%_spec.lua,lights custom samplers lobes glass) \
              $(patsubst %,spec/render/%_spec.lua,bounces catcher) spec/formats/image_spec.lua
ARM_simulation = spec/luar/water spec/luar/fluid
ARM_tapes = $(patsubst %,spec/luar/compiler/%_spec.lua,language gradient roles program) \
            $(patsubst %,spec/luar/%_spec.lua,noise pattern pipeline)
ARM_chosen = $(SPEC)

$(ARM_ROOT):
	@scripts/package/arm-libraries $@

# The specs start programs by name, so each has a script of that name that starts it under QEMU.
$(ARM)/emulated/%:
	@mkdir -p $(@D)
	@printf '#!/bin/sh\nexec qemu-aarch64 -cpu cortex-a72 -L "%s" "%s" "$$@"\n' \
	    '$(abspath $(ARM_ROOT))' '$(abspath $(ARM))/$*' > $@
	@chmod +x $@

# The other libraries' headers are the same for every processor.
check-arm: $(ARM_ROOT) $(ARM_PROGRAMS:%=$(ARM)/emulated/%)
	@$(MAKE) $(ARM_PROGRAMS:%=$(ARM)/%) BUILD=$(ARM) CC=aarch64-linux-gnu-gcc \
	    CFLAGS='-O2 -Werror -idirafter $(ARM_ROOT)/usr/include/aarch64-linux-gnu -idirafter /usr/include' \
	    LDFLAGS='-L$(ARM_ROOT)/usr/lib/aarch64-linux-gnu -L$(ARM_ROOT)/lib/aarch64-linux-gnu'
	@$(MAKE) --keep-going --output-sync $(addprefix arm-specs-,$(if $(SPEC),chosen,$(ARM_TOPICS)))

arm-specs-%:
	@LUAR_BUILD=$(ARM)/emulated $(ARM)/emulated/luar test $(ARM_$*)
