local compiled = require "spec.support.compiled"
local luar = require "luar"

local agrees, floor, vec3 = compiled.agrees, math.floor, luar.vec3

describe("a compiled function agrees with calling it on", function()
  it("arithmetic, with Lua's own // and %", function()
    agrees(function(p) return p.x * p.y - p.z / 3, -p.x ^ 3, (p.z + 1) ^ p.y end)
    agrees(function(p) return p.x // 0.75, p.x % -1.5, p.x % 2 end)
    agrees(function(p) return p.x % p.y, p.x // p.y, p.x ^ floor(p.y) end)
    agrees(function(p) return p.x * 2 ^ 40 % 7, p.x % math.huge, 1 / -p.x end)
  end)

  it("integers, which wrap at 64 bits", function()
    agrees(function(p) return floor(p.x) // 3, floor(p.x) % -3, floor(p.x * 8) // (floor(p.z) + 1) end, 0)
    agrees(function(p)
      local h = floor(p.x * 8) * 0x2545F4914F6CDD1D + floor(p.y * 8)
      h = (h ~ h >> 29) * 0xBF58476D1CE4E5B9
      return h >> 48, h % 1000003, (~h << floor(p.x * 16) | 1) // -7 & 0xFFFF
    end, 0)
    agrees(function(p) return (floor(p.x * 8) * 1103515245 + 12345) % 2 ^ 31 / 2 ^ 31 end)
    agrees(function(p) return math.maxinteger - 2 + floor(p.x) < math.maxinteger - 1 and 1 or 0 end)
    agrees(function(p)
      return floor(p.x * 2 ^ 62) // 2 ^ 60, floor(p.x * 2 ^ 40) >> 38 & 255, floor(p.x) * 2.0 | 1
    end)
  end)

  it("whether a number is an integer", function()
    agrees(function(p)
      local n = p.x > 0 and 3 or p.y
      local larger = math.max(p.x, 1)
      return math.type(n * 2) == "integer" and 1 or 0, math.type(larger) == "float" and 1 or 0, n // 2
    end)
    agrees(function(p)
      return math.tointeger(p.x) or -9, math.atan(math.ceil(p.y), -1), 1 / (floor(p.x) * -1)
    end)
  end)

  it("the math library", function()
    agrees(function(p) return math.sin(p.x * 1024), math.cos(p.y), math.tan(p.y / 2) end)
    agrees(function(p) return math.exp(p.x), math.log(p.z), math.log(p.z + 1, 10) end)
    agrees(function(p) return math.asin(p.y), math.acos(p.y / 3), math.atan(p.y, p.x) + math.atan(p.z) end)
    agrees(function(p) return math.sqrt(p.x), math.abs(p.y), math.min(p.x, p.y, 1) + math.max(p.z, 2) end)
    agrees(function(p) return math.fmod(p.x, 1.5), math.modf(p.x) end)
    agrees(function(p)
      return math.deg(p.x), math.rad(p.y), math.ult(floor(p.x), 2) and math.ceil(p.y) or 9
    end)
  end)

  it("conditions, and values whose type varies", function()
    agrees(function(p)
      if p.x == 1 or not (p.y < 0 and p.z ~= 2) then return { 1, 2, 3 } elseif p.x >= p.y then return 0.5 end
      return p.x > -3 and "#ff8000" or vec3(p.z)
    end)
    agrees(function(p)
      local maybe, flag = p.x > 0 and p.y or nil, (p.x < 1) == (p.y < 1)
      return maybe or 7, flag and 1 or 2, type(maybe) == "number" and maybe + 1 or #(flag and "ab" or "c")
    end)
    agrees(function(p)
      local v = p.x > 0 and p or 2
      return v * vec3(1, 2, 3) + (p.y > 0 and 1 or p)
    end)
  end)

  it("loops of every kind, whose counts vary", function()
    agrees(function(p)
      local n, x = 0, p.x
      while x < 20 do n, x = n + 1, x + 0.5 + p.z end
      repeat n = n + 2 until n % 3 == 0
      for i = floor(p.y), p.x do n = n + i end
      for i = p.z, -1, -0.25 - p.z do x = x + i end
      return n, x, n & 5
    end)
    agrees(function(p)
      for i = 1, 1000 do
        for j = 1, i do
          if j % 2 == 0 then goto continue end
          if i * j > 40 + p.x * 8 then return i, j, 0 end
          if j > p.z * 4 then break end
          ::continue::
        end
      end
    end)
  end)

  it("a counter in floats, which rounding would give another iteration", function()
    agrees(function(p)
      local t, n = 0, 0
      while t < 10 and n < 95 + p.x * 8 do t, n = t + 0.1, n + 1 end
      return n
    end)
  end)

  it("loops that carry tables, strings and nil", function()
    local names = { "#ff0000", "#00ff00", "#0000ff" }
    agrees(function(p)
      local v, state, found, name = p, { steps = 0 }, nil, "#000000"
      while v.x < 6 do
        v = v + vec3(1, 0.5, 0)
        state.steps, name = state.steps + 1, names[state.steps % 3 + 1]
        if not found and v.y > 2 then found = { at = v } end
      end
      return luar.color(name) + v * state.steps + (found and found.at or 0)
    end)
  end)

  it("a long loop, and one that builds a list", function()
    agrees(function(p)
      local sum = 0
      for i = 1, 20000 do sum = sum + (i % 7 < p.x and 1 or 0) end
      return sum
    end)
    agrees(function(p)
      local list = {}
      for i = 1, 200 do
        if i > 3 + p.z * 40 then break end
        list[i] = p.x + i
      end
      return list[#list], #list, list[2]
    end)
  end)

  it("closures, several results and recursion", function()
    local function gcd(a, b) return b == 0 and a or gcd(b, a % b) end
    local function sum(first, ...) return first and first + sum(...) or select("#", ...) end
    agrees(function(p)
      local count = 0
      local function bump(by) count = count + by return count, -count end
      local function depth(x) return x < 1 and 0 or 1 + depth(x / 2) end
      if p.x > 0 then bump(1) end
      while count < p.y do bump(0.5) end
      return sum(p.x, bump(2)) + count, gcd(floor(p.z * 8), 12), (p.y > 0 and depth or math.abs)(p.z * 9)
    end)
  end)

  it("a recursion that branches, to a depth that varies", function()
    local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
    agrees(function(p) return fibonacci(p.z + 3) end)
  end)

  it("names made from small integers", function()
    local tiles = { tile0 = 5, tile1 = 6, tile2 = 7 }
    agrees(function(p) return tiles["tile" .. floor(p.x) % 3] end)
  end)

  it("local tables, and their aliases", function()
    agrees(function(p)
      local a, b = { x = 1 }, { x = 2 }
      local either = p.x > 0 and a or b
      local before = either.x
      either.x = p.y
      return a.x + before, b.x + either.x, either == a and 1 or 0
    end)
    agrees(function(p)
      local list, sum = { p.x, p.y, p.z }, 0
      if p.y > 0 then table.insert(list, 7) end
      list[floor(p.z) % 3 + 1] = 1
      for i, item in ipairs(list) do sum = sum + i * item end
      for _, item in pairs{ a = p.x, b = p.y > 0 and 2 or nil, 3 } do sum = sum + item end
      return sum, table.remove(list, 1), #list
    end)
    agrees(function(p)
      local list = { p.x, p.y, p.z }
      table.sort(list)
      return table.unpack(list)
    end)
  end)

  it("constant tables at a computed index", function()
    local palette = { [0] = "#102030", { 1, 0, 0 }, vec3(0, 1, 0), 0.5 }
    local sparse = { [-1] = 2, [1000] = 3, [0.5] = 4 }
    local grid, map = {}, { "#..#", ".##.", "#.#." }
    for i = 1, 20 do
      grid[i] = {}
      for j = 1, i + 3 do grid[i][j] = { height = i * 100 + j } end
    end
    local endless = setmetatable({ 5 }, { __index = function(_, i) return i * 2 end })
    agrees(function(p) return palette[floor(p.x) % 4] end)
    agrees(function(p)
      return grid[floor(p.x * 8) % 20 + 1][floor(p.z) + 1].height, sparse[p.x] or 0, endless[p.y]
    end)
    agrees(function(p)
      local row, column = map[floor(p.x) % 3 + 1], floor(p.z) + 1
      return row:sub(column, column) == "#" and 1 or 0, row:byte(column), p[p.x > 0 and "y" or "z"]
    end)
  end)

  it("vectors, transforms and users' own classes", function()
    local turn = luar.transform.rotate(30, { 1, 2, 3 }) * luar.transform.translate(1, 2, 3)
    local Complex = {}
    local function complex(re, im) return setmetatable({ re = re, im = im }, Complex) end
    function Complex.__mul(a, b) return complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re) end
    function Complex.__lt(a, b) return a.re < b.re end
    function Complex.__call(a, scale) return a.im * scale end
    agrees(function(p) return (p:cross{ 1, 2, 3 } - p / 2):unit() * p:dot(p) + turn * p end)
    agrees(function(p)
      local z = complex(p.x, p.y)
      return (z * z)(2), z * z < z and 1 or 0, vec3(p.x, 0, 0) == vec3(1, 0, 0) and 1 or 0
    end)
  end)

  it("transforms that vary, as in a twist", function()
    local transform = luar.transform
    local fixed = transform.rotate(30, { 1, 2, 3 }) * transform.translate(1, 2, 3)
    agrees(function(p) return transform.rotate(p.y * 40, { 0, 1, 0 }) * p end, 1e-4)
    agrees(function(p)
      local moved = transform.translate(p) * fixed * transform.scale(1 + p.x ^ 2, 2, -1)
      return (fixed * moved):inverse() * { 1, 2, 3 }
    end, 1e-4)
    agrees(function(p)
      return (transform.frame{ y = { p.x, 1, 0 }, origin = p } * transform.rotate(70, 1, p.y, 0)):direction(p)
    end, 1e-4)
  end)

  it("noise", function()
    local noise = luar.noise
    agrees(function(p) return noise.perlin(p), noise.fbm(p, 1 + p.z), noise.turbulence(p, 3, 2.5, 0.6) end)
    agrees(function(p) return noise.cells(p) end)
    agrees(function(p) return noise.sines(p), noise.hash(p), p.x > 3 and noise.worley(p) or 0 end)
  end)
end)

describe("compiled string functions", function()
  it("iterate over a fixed string", function()
    compiled.agrees(function(p)
      local sum = 0
      for name, digits in ("x=12, y=3, z=456"):gmatch("(%a)=(%d+)") do
        sum = sum + p[name] * tonumber(digits)
      end
      for position in ("abc"):gmatch("()", 2) do sum = sum + position end
      for _, code in utf8.codes("aé") do sum = sum + code end
      for word in (p.y > 0 and "one three" or "fifteen a bc"):gmatch("%a+") do
        if #word > p.x + 4 then break end
        sum = sum + #word
      end
      return sum
    end)
    compiled.fails(function(p) return tostring(p.x):gmatch(".") end, "string.gmatch cannot")
  end)

  it("replace by a table or a function", function()
    compiled.agrees(function(p)
      local sum = 0
      local text, count = ("xyz"):gsub("[xy]", function(axis)
        sum = sum + p[axis]
        return axis == "x" and "long" or nil
      end)
      return sum + #text + count + #("ab"):gsub(".", { a = "four" })
    end)
  end)
end)

describe("compiled arithmetic", function()
  it("turns -0.0 into 0.0 by adding zero", function()
    compiled.agrees(function(p) return math.atan(-(p.z * 0.0) + 0, -1) end)
  end)
end)
