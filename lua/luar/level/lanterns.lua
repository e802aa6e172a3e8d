--- Finds the lamps shut inside small, opaque blocks. Such a lamp lights nothing, and its block glows.
local FLAGS = require("luar.level.flags").BY_MATERIAL

local LARGEST = 1.5 -- half extent
local NOT_OPAQUE = FLAGS.shoji | FLAGS.glass

local function holds(block, point)
  local at, half = block.position, block.half
  local x, y, z = point[1] - at[1], point[2] - at[2], point[3] - at[3]
  if block.shape == "sphere" then return x * x + y * y + z * z < half[1] ^ 2 end
  local cosine, sine = math.cos(block.yaw), math.sin(block.yaw)
  return block.shape == "box" and math.abs(y) < half[2]
    and math.abs(x * cosine - z * sine) < half[1] and math.abs(x * sine + z * cosine) < half[3]
end

local function cell(x, z)
  return x // (2 * LARGEST) * 2 ^ 24 + z // (2 * LARGEST)
end

--- Lists each lamp in every cell that could hold the centre of its lantern.
local function lamps_by_cell(lights)
  local cells = {}
  for _, light in ipairs(lights) do
    for i = 0, light.kind == "point" and light.intensity > 0 and 8 or -1 do
      local x, _, z = table.unpack(light.position)
      local key = cell(x + (i % 3 - 1) * 2 * LARGEST, z + (i // 3 - 1) * 2 * LARGEST)
      cells[key] = cells[key] or {}
      table.insert(cells[key], light)
    end
  end
  return cells
end

--- Returns the set of those lamps and those blocks.
---@param level luar.Level
---@return table<table, true>
return function(level)
  local found, cells = {}, lamps_by_cell(level.lights)
  for _, block in ipairs(next(cells) and level.blocks or {}) do
    local lamps = cells[cell(block.position[1], block.position[3])]
    if lamps and block.flags & NOT_OPAQUE == 0 and math.max(table.unpack(block.half)) <= LARGEST then
      for _, lamp in ipairs(lamps) do
        if holds(block, lamp.position) then found[block], found[lamp] = true, true end
      end
    end
  end
  return found
end
