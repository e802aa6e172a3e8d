--- Calls to functions written in C. The compiler knows each in one or more of three ways: as pure, so that it
--- can be called now on constants; by an intrinsic, which builds nodes; or by a version written in Lua.
local core = require "luar.core"
local intrinsics = require "luar.compiler.builtins.intrinsics"
local iterators = require "luar.compiler.builtins.iterators"
local lua_versions = require "luar.compiler.builtins.lua_versions"
local raw = require "luar.compiler.interpreter.raw"
local tables = require "luar.tables"
local values = require "luar.compiler.values"

local kind, map = values.kind, values.map

local builtins = {}

local TRANSFORM = debug.getmetatable(core.transform.scale(1))

--- True for a function of numbers and strings; "lists" for one that also reads plain tables of them.
local PURE = { [tostring] = true, [tonumber] = true, [table.concat] = "lists", [TRANSFORM.__mul] = "lists" }
for _, library in ipairs{ math, string, utf8, core.noise, debug.getmetatable("") } do
  for _, fn in pairs(library) do PURE[fn] = true end
end
for _, library in ipairs{ core.read, core.transform, TRANSFORM.__index } do
  for _, fn in pairs(library) do PURE[fn] = "lists" end
end
for _, fn in pairs(iterators.pure) do PURE[fn] = "lists" end
for name, fn in pairs(core.grid_methods) do PURE[fn] = name ~= "sample" or nil end
PURE[string.gsub] = "lists"
for _, fn in ipairs{ math.random, math.randomseed, string.gmatch, utf8.codes } do PURE[fn] = nil end

local ADVICE = {
  [math.random] = "use luar.noise.hash(p) for random numbers",
  [print] = "to see values, call the function yourself on a point",
  [pcall] = "test for the bad case with `if`",
  [os.clock] = "use hit.time",
  [os.time] = "use hit.time",
}

local function name_of(fn)
  for original, helper in pairs(iterators.pure) do
    if helper == fn then fn = original end
  end
  for _, library in ipairs{
    "_G", "math", "string", "table", "io", "os", "coroutine", "utf8", "debug", "luar",
  } do
    for _, key in ipairs(package.loaded[library] and tables.sorted_keys(package.loaded[library]) or {}) do
      if rawequal(package.loaded[library][key], fn) then
        return library == "_G" and key or library .. "." .. key
      end
    end
  end
  return "this C function"
end

local NOT_CONSTANT = {}

--- The plain value to pass to a pure function, or UNSETTLED.
local function to_constant(vm, value, takes_lists)
  local type_name = values.type(value)
  if type_name ~= "table" and vm.parameters:has(value) then return value end
  if type_name ~= "table" then return (kind(value) or type_name == "function") and NOT_CONSTANT or value end
  if not takes_lists then return NOT_CONSTANT end
  local list = {}
  for _, key in ipairs(raw.keys(vm, value)) do
    list[key] = to_constant(vm, raw.get(vm, value, key), false)
    if rawequal(list[key], NOT_CONSTANT) then return NOT_CONSTANT end
  end
  return list
end

--- What `pcall` gives for every combination that the arguments from `first` on can be, or UNSETTLED.
local function outcomes(vm, fn, arguments, first)
  if first > arguments.n then return vm.parameters:call(fn, arguments) end
  local original = arguments[first]
  local found = map(vm.graph, values.narrow(vm.graph, vm.path.guard, original), function(alternative)
    arguments[first] = to_constant(vm, alternative, PURE[fn] == "lists")
    return rawequal(arguments[first], NOT_CONSTANT) and NOT_CONSTANT or outcomes(vm, fn, arguments, first + 1)
  end)
  arguments[first] = original
  return found
end

--- Returns the results as a list, or nothing if an argument is not a choice among constants.
local function call_pure(vm, fn, ...)
  local found = outcomes(vm, fn, table.pack(...), 1)
  local all, results, failure = values.alternatives(found), { n = 0 }, nil
  for _, outcome in ipairs(all) do
    if outcome == NOT_CONSTANT then return nil end
    if outcome[1] then results.n = math.max(results.n, outcome.n - 1) else failure = outcome[2] end
  end
  if failure then
    vm:fail_where(values.where(vm.graph, found, function(outcome) return not outcome[1] end), failure)
  end
  for i = 1, results.n do
    results[i] = map(vm.graph, found, function(outcome)
      return not outcome[1] and values.UNUSED or outcome[i + 1]
    end)
  end
  return results
end

--- Whether the compiler runs a function itself, in place of following its bytecode.
---@param fn function
---@return boolean
function builtins.is_builtin(fn)
  return PURE[fn] ~= nil or debug.getinfo(fn, "S").what == "C"
end

---@param vm luar.Compilation
---@param fn function
function builtins.call(vm, fn, ...)
  local results = PURE[fn] and call_pure(vm, fn, ...)
  if results then return table.unpack(results, 1, results.n) end
  if intrinsics[fn] then return intrinsics[fn](vm, ...) end
  if lua_versions[fn] then return vm:call(lua_versions[fn], ...) end
  if PURE[fn] then
    return vm:refuse(name_of(fn) .. " cannot be compiled for arguments that vary from point to point")
  end
  vm:refuse(("a compiled function cannot call %s; %s"):format(name_of(fn),
    ADVICE[fn] or "call it outside the function, and keep the result in a variable"))
end

return builtins
