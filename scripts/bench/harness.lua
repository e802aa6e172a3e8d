--- What the benchmarks share: a folder to work in, other programs, and timing.
local luar = require "luar"

local BUILD = os.getenv("LUAR_BUILD") or "build"

local LONGEST_REPEATED = 4 -- seconds: a command that takes longer is timed only once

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

--- The numbers that a program prints.
---@param words any[]
---@return number ...
function harness.figures(words)
  local figures = {}
  for word in harness.output(words):gmatch("%S+") do table.insert(figures, (assert(tonumber(word), word))) end
  return table.unpack(figures)
end

--- Builds one of the programs in bench.mk, and gives its path.
---@param name string
---@return string
function harness.program(name)
  harness.output{ "make", "BUILD=" .. BUILD, harness.path(name) }
  return harness.path(name)
end

---@param program string
---@return boolean
function harness.installed(program)
  return (pcall(harness.output, { "sh", "-c", 'command -v "$0"', program }))
end

--- The peers that are installed. It names the others.
---@param peers { name: string, installed: boolean }[]
---@return table[]
function harness.present(peers)
  local present = {}
  for _, peer in ipairs(peers) do
    if peer.installed then table.insert(present, peer) else print(peer.name .. " is not installed.") end
  end
  return present
end

--- Runs commands in turn, and gives each one's quickest run: its wall time and its peak memory.
---@param commands any[][]
---@param rounds integer
---@return { seconds: number, mebibytes: number }[]
function harness.time_commands(commands, rounds)
  local runs, spent = {}, {}
  for round = 1, rounds do
    for i, words in ipairs(commands) do
      if round == 1 or spent[i] < LONGEST_REPEATED then
        local output = harness.output{ harness.path("stopwatch"), table.unpack(words) }
        local seconds, kibibytes = output:match("stopwatch (%S+) (%S+)\n$")
        local run = { seconds = tonumber(seconds), mebibytes = kibibytes / 1024 }
        spent[i] = (spent[i] or 0) + run.seconds
        if round == 1 or run.seconds < runs[i].seconds then runs[i] = run end
      end
    end
  end
  return runs
end

--- Wall seconds.
---@param action function
---@return number
function harness.seconds(action, ...)
  local start = luar.clock()
  action(...)
  return luar.clock() - start
end

--- Seconds on the processor, of all threads.
---@param action function
---@return number
function harness.processor_seconds(action, ...)
  local start = os.clock()
  action(...)
  return os.clock() - start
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

--- Sorts the numbers.
---@param numbers number[]
---@param share number 0.5 for the median
---@return number
function harness.quantile(numbers, share)
  table.sort(numbers)
  return numbers[math.max(1, math.ceil(share * #numbers))]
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
