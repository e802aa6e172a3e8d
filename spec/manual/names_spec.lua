local names = require "spec.manual.names"
local pages = require "spec.manual.pages"
local shell = require "spec.support.shell"
local sweep = require "spec.support.sweep"

local INDEX = "docs/api.md"

--- The page that the index gives for each name.
local topics = {}
for listed, link in pages.text[INDEX]:gmatch("\n| %[(.-)%]%((.-)%)") do
  for name in listed:gmatch("`(.-)`") do topics[name] = pages.follow(INDEX, link) end
end

--- Whether the word is in a page's code, where a mere use of the same English word does not count.
local function explains(page, word)
  local code = {}
  local prose = shell.read(page):gsub("```.-```", function(block) code[#code + 1] = block return "" end)
  for span in prose:gmatch("`[^`]+`") do code[#code + 1] = span end
  return (pages.text[page] and table.concat(code) or prose):find("%f[%w_]" .. word .. "%f[^%w_]")
end

local function exists(name)
  local is_file = name:find("^luar%.[h1]$") or name == "luar.pc" or name == "luar.git"
  return is_file or names[name] or require("luar")[name:sub(#"luar." + 1)]
    or package.loaded[name] or package.searchpath(name, package.path)
end

describe("the API index", function()
  it("has every public name, and no other", function()
    local faults = {}
    for name in pairs(names) do faults[#faults + 1] = not topics[name] and name .. " is left out" or nil end
    for name in pairs(topics) do faults[#faults + 1] = not names[name] and name .. " is no name" or nil end
    pages.expect_none(faults)
  end)

  it("links each name to a page that has it, and every field that it takes", function()
    local faults = {}
    for name, page in pairs(topics) do
      local words = name:find("%.") and sweep.fields_of(names[name]) or {}
      words[#words + 1] = name:match("[%w_]+$")
      for _, word in ipairs(words) do
        faults[#faults + 1] = not explains(page, word) and ("%s: %s lacks %s"):format(name, page, word) or nil
      end
    end
    pages.expect_none(faults)
  end)
end)

describe("the manual", function()
  it("has every option of a render", function()
    for name in pairs(require("luar.render.options").schema) do
      assert(explains("docs/rendering.md", name), name)
    end
  end)

  it("names no function, module or method that does not exist", function()
    local faults, methods = {}, {}
    for name in pairs(names) do methods[name:match(":(.*)") or ""] = true end
    for page, text in pairs(pages.text) do
      for name in text:gmatch("%f[%w_/]luar%.[%w_.]*[%w_]") do
        if not exists(name) then faults[#faults + 1] = page .. ": " .. name end
      end
      for object, method in text:gmatch("`([%w_]*):([%a_]+)[`({]") do
        if not methods[method] and not string[method] then
          faults[#faults + 1] = ("%s: %s:%s"):format(page, object, method)
        end
      end
    end
    pages.expect_none(faults)
  end)
end)
