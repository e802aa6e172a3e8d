local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local material, vec3 = luar.material, luar.vec3
local CORAL = vec3(0.8, 0.3, 0.1)

local function lambert(_, hit, light)
  return CORAL * light.color * (math.max(hit.normal:dot(light.direction), 0) / math.pi)
end

describe("a custom material that follows Lambert's law looks matte", function()
  local function compare(options, contents)
    local function seen(surface)
      local camera = pictures.meter({ 0, 0.5, 0.5 }, { 0, 0, 0 }, 0.5)
      local floor = luar.plane{ material = surface }
      local all = { camera = camera, sky = contents.sky, floor, table.unpack(contents) }
      return pictures.radiance(all, options)
    end
    pictures.expect(seen(material.matte{ color = CORAL }), seen(material.custom{ shade = lambert }), 0.01)
  end
  local bulb = luar.light.point{ position = { 1, 2, 0 } }
  local panel = props.square(2, 2, material.emissive{})
  local path = { mode = "path", samples = 256 }

  it("under lamps and ambient light", function() compare({}, { bulb, panel, sky = 0.2 }) end)

  it("under lamps, a sky and bounced light", function()
    local ball = luar.sphere{ center = { -1.5, 1, 0 } }
    compare(path, { bulb, panel, ball, sky = function(d) return d.x ^ 8 end })
  end)

  it("in a caustic", function() compare(path, { props.NOON, props.slab(1, 1.2, material.glass{}, 2) }) end)
end)
