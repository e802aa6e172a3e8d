--- Gives a function every kind of bad value in every field or argument, and lists what it takes badly.
local luar = require "luar"

local NAN, INF = 0 / 0, math.huge
local TRACING = os.getenv("LUAR_TRACE_SWEEP") -- names each case first, to find one that crashes or hangs

--- No field takes these.
local NONSENSE = { NaN = NAN, infinity = INF, ["-infinity"] = -INF, coroutine = coroutine.create(print) }

--- Some field may take each of these, and must then cope.
local EXTREMES = {
  zero = 0, ["-1"] = -1, ["a half"] = 0.5, tiny = 1e-25, denormal = 1e-320, large = 1e9, huge = 1e29,
  ["1e300"] = 1e300, largest = 3e38,
  ["-largest"] = -3e38, maxinteger = math.maxinteger, mininteger = math.mininteger,
  ["true"] = true, ["false"] = false, word = "word", ["no text"] = "", ["'2'"] = "2",
  bytes = "\xff\0\27[",
  ["{}"] = {}, ["{1, 2}"] = { 1, 2 }, ["{'a', 'b', 'c'}"] = { "a", "b", "c" }, ["{{}}"] = { {} },
  ["NaN vector"] = { 1, NAN, 1 }, ["zero vector"] = { 0, 0, 0 }, ["negative vector"] = { -1, -2, -3 },
  ["tiny vector"] = { 1e-25, 1e-25, 1e-25 }, ["denormal vector"] = { 1e-160, -1e-160, 0 },
  ["huge vector"] = { 1e29, 1e29, 1e29 }, ["largest vector"] = { 3e38, -3e38, 3e38 },
  shape = luar.sphere(), ["function"] = function() end,
}

--- What Lua says when the library has not checked.
local UNCLEAR = { "attempt to", "bad argument", "table index", "'for' ", "number has no integer", "overflow" }

local sweep = {}

--- A constructor lists its fields when it is given one that is like none of them.
function sweep.fields_of(make)
  local _, message = pcall(make, { [("?"):rep(12)] = 1 })
  local names = {}
  for name in (tostring(message):match("the fields are (.*)") or ""):gmatch("[%w_]+") do
    names[#names + 1] = name
  end
  return names
end

local function fault_in(attempt, must_fail)
  local finished, message = pcall(attempt)
  if finished then return must_fail and "accepted" or nil end
  message = tostring(message)
  if not message:find("^[./]*spec/[%w_/]+%.lua:%d+: ") then return "blames no line: " .. message end
  if message:find("SPOILT") then return message end
  for _, words in ipairs(UNCLEAR) do
    if message:find(words, 1, true) then return "unclear: " .. message end
  end
end

local function try_all(faults, place, attempt, is_lenient)
  for _, values in ipairs{ NONSENSE, EXTREMES } do
    for name, value in pairs(values) do
      if TRACING then io.stderr:write(place, " = ", name, "\n") end
      local fault = fault_in(function() attempt(value) end, values == NONSENSE and not is_lenient)
      faults[#faults + 1] = fault and ("%s = %s: %s"):format(place, name, fault)
    end
  end
end

local function changed(usual, key, value)
  local copy = {}
  for name, old in pairs(usual) do copy[name] = old end
  copy[key] = value
  return copy
end

--- Adds to `faults`. `make` takes a table of fields, and goes on to use what it has made.
function sweep.fields(faults, what, make, usual, names)
  names = names or sweep.fields_of(make)
  if #names == 0 then faults[#faults + 1] = what .. ": takes an unknown field" end
  make(changed(usual or {}, "", nil))
  for _, name in ipairs(names) do
    try_all(faults, what .. "." .. name, function(value) make(changed(usual or {}, name, value)) end)
  end
end

--- The same for a function's arguments, of which `...` are good ones.
function sweep.arguments(faults, what, call, ...)
  local usual = table.pack(...)
  call(...)
  for i = 1, usual.n do
    try_all(faults, ("%s #%d"):format(what, i), function(value)
      call(table.unpack(changed(usual, i, value), 1, usual.n))
    end, type(usual[i]) == "string") -- a number may stand for text
  end
end

--- The same for what a function returns. A picture may well take NaN for black, so any value may pass.
function sweep.results(faults, what, use)
  try_all(faults, what .. "()", function(value) use(function() return value end) end, true)
end

--- Raises unless all are finite.
function sweep.finite(what, ...)
  for _, number in ipairs{ ... } do
    if number - number ~= 0 then error(("SPOILT: %s is %s"):format(what, number)) end
  end
end

local SIDE = 6

--- Draws a scene small in each mode, and raises unless every pixel is a number.
function sweep.draw(scene, options)
  for _, mode in ipairs{ "whitted", "path" } do
    local settings = { size = { SIDE, SIDE }, mode = mode, samples = 2, threads = 1, caustics = false }
    for name, value in pairs(options or {}) do settings[name] = value end
    local pixels = scene:render(settings):pixels()
    local count = math.min(#pixels // 4, 4 * SIDE * SIDE)
    sweep.finite("a pixel in " .. mode, string.unpack(("f"):rep(count), pixels))
  end
end

return sweep
