--- Runs the cases that are written in C, and looks at the libraries from outside.
local shell = require "spec.support.shell"

local function built(name)
  return shell.quote(shell.build .. "/" .. name)
end

describe("the C API", function()
  local names = shell.output(built "spec/api")
  assert(names ~= "", "the cases are not built")
  for name in names:gmatch("[^\n]+") do
    it(name:gsub("_", " "), function()
      local folder <close> = shell.folder()
      assert.are.same({ status = 0, out = "passed\n", err = "" }, folder:run(built "spec/api" .. " " .. name))
    end)
  end

  -- `make exhaustion` goes much further, but this runs under the sanitizers too.
  it("gives an error and leaks nothing, whichever of the core's allocations fails", function()
    local folder <close> = shell.folder()
    local command = "cd %s/spec/api/scenes && %s 997 %s/out.png solids.lua functions.lua waters.lua"
    local result = folder:run(command:format(shell.quote(shell.root), built "spec/exhaustion", folder.path))
    assert.are.same({ 0, "" }, { result.status, result.err })
  end)
end)

describe("luar render --memory", function()
  it("stops a script at the limit, naming its line, and lets a picture that fits be drawn", function()
    local folder <close> = shell.folder()
    folder:write("hog.lua", "local list\nwhile true do list = { list } end")
    local hog = folder:luar{ "render", "hog.lua", "--memory", "20M" }
    assert.are.same({ 1, "luar: hog.lua:2: out of memory (the limit is 20 MiB)\n" }, { hog.status, hog.err })
    folder:write("ball.lua", "return require('luar').sphere()")
    local function render(memory)
      return folder:luar{ "render", "ball.lua", "--size=16x16", "--threads=8", "--memory", memory }.status
    end
    assert.are.same({ 0, 0, 1, 2 }, { render "20mb", render "0.5G", render "2M", render "500" })
  end)
end)

describe("libluar", function()
  local function symbols(options, library)
    local found = {}
    local listing = shell.output(("nm %s --defined-only %s"):format(options, built(library)))
    for name in listing:gmatch("%x %a (%S+)") do
      if not name:find("^__odr_asan") then found[#found + 1] = name end
    end
    table.sort(found)
    return found
  end

  it("exports just what its header declares, and the core module", function()
    local declared = { "luaopen_luar_core" }
    for name in shell.read("src/luar.h"):gmatch("\nLUAR_API [^(]-([%w_]+)%(") do
      declared[#declared + 1] = name
    end
    table.sort(declared)
    assert.are.same(declared, symbols("--dynamic", "libluar.so"))
  end)

  it("has no global name in its archive but luar_* and luaopen_*", function()
    local names = symbols("--extern-only", "libluar.a")
    assert.is_true(#names > 100)
    for _, name in ipairs(names) do assert.is_truthy(name:find("^luar_") or name:find("^luaopen_"), name) end
  end)

  it("has a soname, and needs no SDL2", function()
    local dynamic = shell.output("readelf --dynamic " .. built "libluar.so")
    assert.matches("SONAME[^\n]*%[libluar%.so%.%d+%]", dynamic)
    assert.is_nil(dynamic:find("SDL"))
  end)

  it("has a header that is strict C99 and C++, and gives C++ the names that C has", function()
    local folder <close> = shell.folder()
    folder:write("a.c", "#include <luar.h>\nint main(void) { luar_close(luar_open(NULL, NULL)); }\n")
    local flags = "-Wall -Wextra -pedantic -Werror -c a.c -I" .. shell.quote(shell.root .. "/src")
    local result = folder:run(("cc -std=c99 %s && c++ -xc++ %s && nm -u a.o"):format(flags, flags))
    assert.are.equal("", result.err)
    assert.matches("U luar_open\n", result.out)
  end)
end)
