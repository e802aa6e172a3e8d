--- Compiles Lua modules to bytecode, as the C array that src/host/library.h declares.
--- Usage: lua5.4 scripts/embed.lua lua/luar/FILE.lua... assets/FILE... > modules.c

local ESCAPES = {}
for byte = 0, 255 do ESCAPES[string.char(byte)] = ("\\%o"):format(byte) end

--- Chunks are named alike wherever they were built, which is how errors tell the library from its user.
--- An asset becomes a module that gives its contents.
local function write_module(name, path, chunk_name)
  local file <close> = assert(io.open(path, "rb"))
  local source = path:find("^assets/") and ("return %q"):format(file:read("a")) or file:read("a")
  local bytecode = string.dump(assert(load(source, "@[luar]/" .. chunk_name, "t")))
  io.write(('    {"%s", "%s", %d},\n'):format(name, bytecode:gsub(".", ESCAPES), #bytecode))
end

io.write('#include "host/library.h"\n\nconst luar_module luar_modules[] = {\n')
-- Debian's package of argparse 0.6 installs it for Lua 5.3 and not for 5.4, where it works as well.
local argparse = package.searchpath("argparse", package.path .. ";" .. package.path:gsub("5%.4", "5.3"))
write_module("argparse", assert(argparse, "argparse is missing: run scripts/setup"), "argparse.lua")
for _, path in ipairs(arg) do
  local name = path:gsub("^lua/", ""):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  write_module(path:find("^assets/") and path or name, path, (path:gsub("^lua/luar/", "")))
end
io.write("    {NULL, NULL, 0},\n};\n")
