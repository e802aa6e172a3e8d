# libluar, for programs that embed luar. src/luar.h is its interface.
# The number in the soname changes whenever a program built against the old header would break.
ABI = 1
# A host may bring its own lua_State, so both must use the same Lua: the system's shared one.
LIBRARY_LUA_LIBS ?= $(shell $(PKG_CONFIG) --libs lua5.4)

API_OBJECTS = $(call objects,$(filter src/api/%,$(SOURCES)))
LIBRARY_OBJECTS = $(CORE_OBJECTS) $(BINDING_OBJECTS) $(API_OBJECTS) \
                  $(filter-out %/main.o %/signals.o,$(HOST_OBJECTS))

.PHONY: library
all: library
library: $(BUILD)/libluar.a $(BUILD)/$(SHARED_LIBRARY)

$(API_OBJECTS): ALL_CFLAGS += $(LUA_CFLAGS)

# Appending keeps objects of the same name from different folders.
$(BUILD)/libluar.a: $(LIBRARY_OBJECTS)
	@echo "link $@"
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS)
	@echo "link $@"
	@$(CC) $(ALL_CFLAGS) $(SHARED_FLAGS) $(LDFLAGS) $^ $(LIBRARY_LUA_LIBS) $(LIBS) -o $@

$(BUILD)/$(SHARED_LIBRARY): $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@
