local assert = require "luassert"
local luar = require "luar"
local models = require "spec.support.models"
local toolkit = require "luar.ui"

local function draw(item, options)
  local scene = luar.scene{ camera = { eye = { 0, 0, 5 } }, render = { size = { 1, 1 }, mode = "flat" } }
  scene:add(item or luar.sphere())
  scene:render(options)
end

local function option(name)
  return function(value) luar.scene{ render = { [name] = value } } end
end

local function compile(color)
  draw(luar.sphere{ material = luar.material.matte{ color = color } })
end

local function list(count, item_at)
  local items = {}
  for i = 1, count do items[i] = item_at(i) end
  return items
end

--- A shape of so many faces, nearly all of them shared.
local function of_faces(count)
  if count == 1 then return luar.sphere() end
  local half = of_faces(count // 2)
  return luar.group{ half, half, count % 2 == 1 and luar.sphere() or nil }
end

local function recurse(depth, x)
  return depth == 0 and x or 0 + recurse(depth - 1, x)
end

--- How its row in the manual begins, a value within the limit, one past it, and what to do with them.
local LIMITS = {
  { "Any number |", 3.4e38, 3.5e38, function(n) luar.light.point{ intensity = n } end },
  { "A number in a shape", 1e30, 1.1e30, function(n) luar.sphere{ radius = n } end },
  { "A number in a shape", 1e-30, 9e-31, function(n) luar.sphere{ radius = n } end },
  { "How far a finite shape", 9e14, 1.1e15, function(n) draw(luar.sphere{ center = { n, 0, 0 } }) end },
  { "Faces in a shape", 100000000, 100000001, of_faces },
  { "Faces in one boolean", 2000000, 2000001, function(n) return ~of_faces(n) end },
  { "Points in a lathe", 20000, 20001, function(n)
    luar.lathe{ profile = list(n, function(i) return { 1 + i / n, i } end) }
  end },
  { "The `depth` of an extrusion", 1e12, 2e12, function(n) luar.text{ text = "I", depth = n } end },
  { "Text in one", 100000, 100001, function(n) luar.text{ text = (" "):rep(n) } end },
  { "A coordinate of any of those", 1e15, 1.1e15, function(n)
    luar.mesh{ positions = { n, 0, 0, 0, 1, 0, 0, 0, 1 } }
  end },
  { "A picture's side", 32768, 32769, function(n) draw(nil, { size = { n, 1 }, samples = 1 }) end },
  { "A picture |", 8192, 8193, function(n) option("size"){ 32768, n } end },
  { "`samples`", 1 << 20, (1 << 20) + 1, option "samples" },
  { "`depth`", 256, 257, function(n) draw(nil, { depth = n, mode = "path", samples = 1 }) end },
  { "`seed`", (1 << 32) - 1, 1 << 32, function(n) draw(nil, { seed = n }) end },
  { "`threads`", 1024, 1025, function(n) draw(nil, { threads = n }) end },
  { "`exposure`", -64, -65, option "exposure" },
  { "Any number in a model", 1e15, 2e15, function(n)
    models.load("a.obj", ("v %g 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3"):format(n))
  end },
  { "Vertices of one polygon", 65536, 65537, function(n)
    local corners = list(n, function(i) return ("v %d %d 0\n"):format(i, i * i) end)
    models.load("a.obj", table.concat(corners) .. "f " .. table.concat(list(n, tostring), " "))
  end },
  { "A [level]", 1e6, 2e6, function(n) assert(require("luar.level").parse("spawn 0 0 " .. n)) end },
  { "Iterations of a loop in", 99999, 100001, function(n)
    compile(function(p)
      local turns = p.x * 0
      while turns < n do turns = turns + 1 end
      return turns
    end)
  end },
  { "Calls within calls", 990, 1001, function(n) compile(function(p) return recurse(n, p.z) end) end },
  { "A [pool]", 4096, 4097, function(n) luar.water{ size = n }:close() end },
  { "A pool's `extent`", 1e9, 2e9, function(n) luar.water{ size = 2, extent = n } end },
  { "Ticks in one `pool:step`", 3300, 3400, function(n) luar.water{ size = 2 }:step(n) end },
  { "Raindrops", 100000, 100001, function(n)
    local pool = luar.water{ size = 2 }
    pool:rain(luar.scene(), { rate = n, height = 1, velocity = { 0, -1, 0 } })
    pool:step(0.001)
  end },
  { "A side of a [fluid]", 8000, 8001, function(n) luar.fluid{ max = { n - 2, 0, 2 }, spacing = 1 } end },
  { "A fluid's `layers`", 120, 121, function(n) luar.fluid{ layers = n } end },
  { "A window", 16384, 16385, function(n) toolkit.frame(n, 1) end },
  { "A window", 4096, 4097, function(n) toolkit.cells(n, 1) end },
  { "Updates", 10000, 10001, function(n) luar.app{ step = 1 / n } end },
}

describe("the limit in the manual on", function()
  local manual = require("spec.support.shell").read("docs/limits.md")
  for _, limit in ipairs(LIMITS) do
    local row, within, past, try = table.unpack(limit)
    it(("%s lies between %g and %g"):format(row, within, past), function()
      assert.matches("| " .. row, manual, 1, true)
      try(within)
      assert.has_error(function() try(past) end)
    end)
  end
end)
