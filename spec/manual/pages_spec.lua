local assert = require "luassert"
local examples = require "scripts.manual.examples"
local pages = require "spec.manual.pages"
local shell = require "spec.support.shell"

local RUNNER = [[
luar = require "luar"
local scene = dofile(...)
if getmetatable(scene) == "luar.shape" then scene = luar.load_scene(...) end
if type(scene) == "table" and scene.raycast then scene:render{ size = { 32, 18 }, samples = 1 } end
if type(scene) == "table" and scene.headless then scene:headless():frames(2):close() end
]]

local function run_example(folder, example)
  folder:write(example.name, example.code)
  if example.name:find("_spec%.lua$") then return folder:luar{ "test", example.name } end
  return folder:luar{ "run", "runner.lua", example.name }
end

local function has_heading(page, anchor)
  for heading in pages.text[page]:gmatch("\n#+ ([^\n]+)") do
    if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then return true end
  end
  return false
end

describe("the manual", function()
  for _, page in ipairs(pages.paths) do
    it("has examples that run, in " .. page, function()
      local folder <close> = shell.folder()
      folder:write("runner.lua", RUNNER)
      for _, example in ipairs(examples(pages.text[page])) do
        local result = run_example(folder, example)
        assert(result.status == 0 and result.err == "", example.code .. result.out .. result.err)
      end
    end)

    it("links to files and headings that exist, in " .. page, function()
      for file, heading in pages.links(page) do
        local _ <close> = assert(io.open(file))
        assert(heading == "" or has_heading(file, heading), ("%s has no heading #%s"):format(file, heading))
      end
    end)
  end

  it("lists every page in the README", function()
    local listed = pages.files_linked_from("README.md")
    for _, page in ipairs(pages.paths) do assert(listed[page] or page == "README.md", page) end
  end)
end)
