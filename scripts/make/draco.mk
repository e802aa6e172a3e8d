# The C interface to Draco, which src/formats/gltf/draco.c embeds. Where the compiler has no C++ or no Draco, as
# a cross compiler may not, it is left empty, and luar refuses the files that need it.
DRACO_SHIM = $(BUILD)/obj/formats/gltf/draco_shim
LINK_DRACO = $(CC) -O2 -fPIC -std=c++17 $(SYSTEM_CFLAGS) -xc++ $(1) -o $@ $(SYSTEM_LDFLAGS) -ldraco $(CXX_LIBRARY_FLAGS)

$(DRACO_SHIM): src/formats/gltf/draco_shim.cpp src/formats/gltf/draco_shim.h
	@echo "c++ $<" && mkdir -p $(@D)
	@if $(call LINK_DRACO,-include draco/draco_features.h /dev/null) 2>/dev/null; \
	then $(call LINK_DRACO,-Wall -Wextra $(filter -Werror,$(CFLAGS)) $<); \
	else echo "note: $(CC) cannot use Draco, so this luar will not read Draco meshes" && : >$@; fi

$(BUILD)/obj/formats/gltf/draco.o: $(DRACO_SHIM)
$(BUILD)/obj/formats/gltf/draco.o: ALL_CFLAGS += -Wa,-I$(dir $(DRACO_SHIM))
