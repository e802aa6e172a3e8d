--- Holds the code to the tables in docs/architecture.md.
local assert = require "luassert"
local shell = require "spec.support.shell"

--- The row of each name in the first column of a table.
local function layers_under(heading)
  local rows = shell.read("docs/architecture.md"):match("\n| " .. heading .. " |(.-)\n\n")
  local layers, count = {}, 0
  for names in rows:gmatch("\n|([^|]*)") do
    count = count + 1
    for name in names:gmatch("`(.-)`") do layers[name] = count end
  end
  return setmetatable(layers, { __index = function(_, name) error(name .. " is not in the table") end })
end

local function each_file(command)
  return shell.output(command):gmatch("[^\n]+")
end

--- What each module requires, by their names without "luar.".
local function read_requires()
  local requires = {}
  for path in each_file("find lua/luar -name '*.lua'") do
    local needs = {}
    for name in shell.read(path):gsub("%-%-[^\n]*", ""):gmatch('require[ (]+"(luar[%w_.]-%f[^%w_])"') do
      needs[#needs + 1] = name:match("^luar%.(.*)") or "init"
    end
    requires[path:match("^lua/luar/(.*)%.lua$"):gsub("/init$", ""):gsub("/", ".")] = needs
  end
  return requires
end

describe("the layers", function()
  it("of C include only their own headers and those of earlier ones", function()
    local layers, faults = layers_under("Folder"), {}
    for path in each_file("find src -mindepth 2 -name '*.[ch]'") do
      local folder = path:match("^src/(%w+)")
      for header, from in shell.read(path):gmatch('#include "((%w+)/.-)"') do
        local is_upward = layers[from] > layers[folder]
        faults[#faults + 1] = is_upward and path .. " includes " .. header or nil
      end
    end
    assert.are.same({}, faults)
  end)

  it("of C name no kind of body, except where it is implemented or made", function()
    local kinds = shell.read("src/geometry/shape.h"):match("#define LUAR_BODY_KINDS(.-)\n\n")
    local faults, count = {}, 0
    for kind in kinds:gmatch("KIND%(([%u_]+),") do
      count = count + 1
      for path in each_file("grep -rlw LUAR_SHAPE_" .. kind .. " src || true") do
        local folder = path:match("^src/(%w+)")
        local is_allowed = folder == "shapes" or folder == "bindings" or folder == "formats"
        faults[#faults + 1] = not is_allowed and path .. " names " .. kind or nil
      end
    end
    assert.is_true(count > 0)
    assert.are.same({}, faults)
  end)

  it("leave to src/os what names a system, or is missing from a macOS that luar supports", function()
    local particular = [[__APPLE__|__linux__|"/proc/|\.so[."]|\.dylib|\<(at_)?quick_exit\(]]
    local found = shell.output("grep -rlE " .. shell.quote(particular) .. " src lua | LC_ALL=C sort")
    assert.are.equal("src/os/linux.c src/os/os.h", found:gsub("\n", " "):match("^(.-) *$"))
  end)

  it("of Lua require only their own modules and those of earlier ones", function()
    local layers, faults = layers_under("Modules"), {}
    for module, needs in pairs(read_requires()) do
      for _, need in ipairs(needs) do
        local is_upward = layers[need:match("^[^.]+")] > layers[module:match("^[^.]+")]
        faults[#faults + 1] = is_upward and module .. " requires " .. need or nil
      end
    end
    assert.are.same({}, faults)
  end)

  it("of Lua have no cycle, and require nothing that is missing", function()
    local requires, finished = read_requires(), { core = true }
    local function visit(module, way)
      if finished[module] then return end
      assert(requires[module], way .. module .. " is missing")
      assert(finished[module] == nil, "a cycle: " .. way .. module)
      finished[module] = false
      for _, need in ipairs(requires[module]) do visit(need, way .. module .. " > ") end
      finished[module] = true
    end
    for module in pairs(requires) do visit(module, "") end
  end)
end)
