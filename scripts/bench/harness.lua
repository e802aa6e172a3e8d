--- What the benchmarks share: a folder to work in, other programs, and timing.
local luar = require "luar"

local BUILD = os.getenv("LUAR_BUILD") or "build"

local harness = { LUAR = BUILD .. "/luar" }

--- A file in the folder where `make bench` builds its programs and leaves its scenes and pictures.
---@param name string
---@return string
function harness.path(name)
  return BUILD .. "/bench/" .. name
end

---@param path string
---@return boolean
function harness.exists(path)
  local file <close> = io.open(path)
  return file ~= nil
end

---@param path string
---@return string
function harness.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

--- Gives the path back.
---@param path string
---@param text string
---@return string
function harness.write(path, text)
  assert(assert(assert(io.open(path, "wb")):write(text)):close())
  return path
end

--- Runs a program, and gives what it printed on both its outputs.
---@param words any[] the program and its arguments
---@return string
function harness.output(words)
  local quoted = {}
  for i, word in ipairs(words) do quoted[i] = "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end
  local command = table.concat(quoted, " ")
  local pipe = assert(io.popen(command .. " 2>&1"))
  local text = pipe:read("a")
  if not pipe:close() then error(("%s failed:\n%s"):format(command, text:sub(-2000)), 0) end
  return text
end

---@param program string
---@return boolean
function harness.installed(program)
  return (pcall(harness.output, { "sh", "-c", 'command -v "$0"', program }))
end

---@class bench.Process
---@field seconds number on the wall
---@field cpu_seconds number
---@field mebibytes number at the peak
---@field output string

--- Times a whole process.
---@param words any[]
---@return bench.Process
function harness.process(words)
  local output = harness.output{ harness.path("stopwatch"), table.unpack(words) }
  local seconds, cpu, kibibytes = output:match("stopwatch (%S+) (%S+) (%S+)\n$")
  return { seconds = seconds + 0, cpu_seconds = cpu + 0, mebibytes = kibibytes / 1024, output = output }
end

--- Wall seconds.
---@param action function
---@return number
function harness.seconds(action, ...)
  local start = luar.clock()
  action(...)
  return luar.clock() - start
end

--- The least of several measurements.
---@param rounds integer
---@param measure fun(...): number
---@return number
function harness.least(rounds, measure, ...)
  local least = math.huge
  for _ = 1, rounds do least = math.min(least, (measure(...))) end
  return least
end

---@param rounds integer
---@param action function
---@return number
function harness.least_seconds(rounds, action, ...)
  return harness.least(rounds, harness.seconds, action, ...)
end

---@param numbers number[]
---@return number
function harness.geometric_mean(numbers)
  local sum = 0
  for _, number in ipairs(numbers) do sum = sum + math.log(number) end
  return math.exp(sum / #numbers)
end

--- Of this process.
---@param field "VmRSS"|"VmHWM" now, or at the peak
---@return number
function harness.mebibytes(field)
  return harness.read("/proc/self/status"):match(field .. ":%s*(%d+)") / 1024
end

harness.output{ "mkdir", "-p", harness.path("") }

return harness
