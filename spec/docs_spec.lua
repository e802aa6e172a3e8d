local assert = require "luassert"
local shell = require "spec.support.shell"

local RUNNER = [[
luar = require "luar"
local scene = dofile(...)
if getmetatable(scene) == "luar.shape" then scene = luar.load_scene(...) end
if type(scene) == "table" and scene.raycast then scene:render{ size = { 32, 18 }, samples = 1 } end
]]

local function run_example(folder, code)
  local name = code:match("^%-%- ([%w_/]+%.lua)\n") or "example.lua"
  folder:write(name, code)
  if name:find("_spec%.lua$") then return folder:luar{ "test", name } end
  return folder:luar{ "run", "runner.lua", name }
end

describe("the manual", function()
  for page in shell.output("ls README.md docs/*.md"):gmatch("[^\n]+") do
    local text = shell.read(page)

    it("has examples that run, in " .. page, function()
      local folder <close> = shell.folder()
      folder:write("runner.lua", RUNNER)
      for code in text:gmatch("\n```lua\n(.-\n)```") do
        local result = run_example(folder, code)
        assert(result.status == 0 and result.err == "", code .. result.out .. result.err)
      end
    end)

    it("links to files that exist, in " .. page, function()
      for target in text:gsub("```.-```", ""):gmatch("%]%(([^):#]+)[#)]") do
        local path = page:gsub("[^/]*$", "") .. target
        assert(os.execute("test -e " .. shell.quote(path)), path .. " is missing")
      end
    end)
  end

  it("lists every page in the README", function()
    for page in shell.output("ls docs/*.md"):gmatch("[^\n]+") do
      assert.matches("(" .. page .. ")", shell.read("README.md"), 1, true)
    end
  end)
end)
