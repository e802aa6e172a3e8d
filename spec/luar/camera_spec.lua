local assert = require "luassert"
local blame = require("spec.support.expect").blame
local luar = require "luar"

--- The first and last columns, and rows, that the shape covers.
local function extent(fields, shape, width, height)
  local scene = luar.scene{ camera = fields and luar.camera(fields) }
  scene:add(shape)
  local image = scene:render{ size = { width, height }, mode = "flat", samples = 1, transparent = true }
  local left, right, top, bottom = width, -1, height, -1
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      if select(4, image:get(x, y)) > 0 then
        left, right = math.min(left, x), math.max(right, x)
        top, bottom = math.min(top, y), math.max(bottom, y)
      end
    end
  end
  return { left, right, top, bottom }
end

describe("luar.camera", function()
  local square = luar.quad{ corner = { 0, 0, 0 }, u = { 1, 0, 0 }, v = { 0, 1, 0 } }

  it("spans fov from bottom to top, with +x to the right and square pixels", function()
    -- From 2 away, 90 degrees is 4 units: 10 pixels each.
    assert.are.same({ 30, 39, 10, 19 }, extent({ eye = { 0, 0, 2 }, fov = 90 }, square, 60, 40))
  end)

  it("sees the same whatever is in focus", function()
    assert.are.same({ 30, 39, 10, 19 }, extent({ eye = { 0, 0, 2 }, fov = 90, focus = 7 }, square, 60, 40))
  end)

  it("rolls with up", function()
    local upside_down = { eye = { 0, 0, 2 }, fov = 90, up = { 0, -1, 0 } }
    assert.are.same({ 20, 29, 20, 29 }, extent(upside_down, square, 60, 40))
  end)

  it("gives a top view when the view runs along up", function()
    local tile = luar.quad{ u = { 1, 0, 0 }, v = { 0, 0, -1 } }
    assert.are.same({ 30, 39, 10, 19 }, extent({ eye = { 0, 2, 0 }, fov = 90 }, tile, 60, 40))
    assert.are.same({ 30, 39, 20, 29 }, extent({ eye = { 0, -2, 0 }, fov = 90 }, tile, 60, 40))
    local z_up = { eye = { 0, 0, 2 }, fov = 90, up = { 0, 0, 1 } }
    assert.are.same({ 30, 39, 10, 19 }, extent(z_up, square, 60, 40))
  end)

  it("draws near and far alike when orthographic, and nothing behind", function()
    local fields = { eye = { 0, 0, 2 }, orthographic = true, height = 4 }
    assert.are.same({ 30, 39, 10, 19 }, extent(fields, square, 60, 40))
    assert.are.same({ 30, 39, 10, 19 }, extent(fields, square:translate(0, 0, -50), 60, 40))
    assert.are.equal(-1, extent(fields, square:translate(0, 0, 2.5), 60, 40)[2])
  end)

  it("takes a viewport by its corners", function()
    local fields = { eye = { 0, 0, 2 }, top_left = { 0, 1, 1 }, top_right = { 1, 1, 1 } }
    fields.bottom_left = { 0, 0, 1 }
    assert.are.same({ 0, 9, 10, 19 }, extent(fields, square, 20, 20))
  end)

  it("frames the whole scene when it has no eye, at any scale, place and aspect", function()
    local box = luar.box{ size = { 3, 1, 2 } }
    for _, shape in ipairs{ box, box:scale(1e-4), box:scale(1e4), box:translate(1e6, 0, -1e6) } do
      for _, size in ipairs{ { 80, 40 }, { 40, 80 } } do
        for _, fields in ipairs{ false, { orthographic = true }, { fov = 70 } } do
          local width, height = table.unpack(size)
          local left, right, top, bottom = table.unpack(extent(fields or nil, shape, width, height))
          assert.is_true(left > 0 and top > 0 and right < width - 1 and bottom < height - 1)
          assert.is_true(math.max((right - left) / width, (bottom - top) / height) > 0.75)
        end
      end
    end
  end)

  it("frames many shapes, and the finite part of an endless group", function()
    local row = {}
    for i = 1, 100 do row[i] = luar.sphere{ center = { i / 10, 0, 0 } } end
    local far_floor = luar.plane{ point = { 0, 0, 1e4 }, normal = { 0, 0, -1 } } -- behind the camera
    for _, shape in ipairs{ luar.group(row), luar.group{ row[1], row[100], far_floor } } do
      local left, right = table.unpack(extent(nil, shape, 80, 40))
      assert.is_true(left > 0 and right < 79 and right - left > 40)
    end
  end)

  it("refuses a view that has no meaning", function()
    blame(function() luar.camera{ eye = { 1, 2, 3 }, target = { 1, 2, 3 } } end, "must differ")
    blame(function() luar.camera{ fov = 180 } end, "fov must be above 0 and below 180")
    blame(function() luar.camera{ height = 2 } end, "height is for orthographic")
    blame(function() luar.camera{ top_left = { 0, 0, 1 } } end, "needs eye, top_left")
  end)
end)
