# make check-export  exports the chess pieces and random booleans, and opens them in Blender and OpenSCAD
SOLIDS ?= 400
.PHONY: check-export

check-export: $(BUILD)/luar
	@scripts/setup export
	@mkdir -p $(BUILD)/export
	@LUAR_BUILD=$(BUILD) LUA_PATH='./?.lua;;' $(BUILD)/luar run spec/export/check.lua $(BUILD)/export $(SOLIDS)
