--- The scene: the water and its weather, the grid, and pieces that drop in, float and sink.
local Spray = require "luar.tictactoe.spray"
local luar = require "luar"
local models = require "luar.tictactoe.models"
local physics = require "luar.tictactoe.physics"
local riverbed = require "luar.tictactoe.riverbed"
local scenery = require "luar.tictactoe.scenery"

local transform, vec3 = luar.transform, luar.vec3

---@class luar.tictactoe.Options
---@field refraction boolean
---@field fresnel boolean
---@field texture boolean
---@field environment boolean
---@field caustics boolean
---@field rain boolean
---@field detail "low"|"medium"|"high"

---@class luar.tictactoe.BoardScene
---@field scene luar.Scene
---@field pool luar.Pool
---@field rain luar.Rain
---@field pieces table<integer, luar.Floater> by square
---@field private settings luar.tictactoe.Settings
---@field private play_effect fun(cue: "drop"|"splash", x: number, z: number)
---@field private makers table<luar.Mark, fun(cut: integer): luar.Shape>
---@field private floor_texture luar.Image
---@field private nodes table<"water"|"floor"|"pointer"|"line", luar.Node>
---@field private spray luar.tictactoe.Spray
---@field private sinking { node: luar.Node, from: luar.Vec3, share: number }[]
---@field private line? { squares: integer[], share: number }
---@field private rain_rate number
---@field private pointed? integer
local BoardScene = {}
BoardScene.__index = BoardScene

local FIELD_SCALES = { low = 0.5, medium = 1, high = 1.5 }
local FREEBOARD = 0.02 -- of the middle of a piece or the grid, over the waterline
local SINK_SECONDS, LINE_SECONDS = 0.9, 0.35
local NOTHING = luar.group{}

---@param settings luar.tictactoe.Settings
---@param play_effect fun(cue: "drop"|"splash", x: number, z: number)
---@return luar.tictactoe.BoardScene
function BoardScene.new(settings, play_effect)
  local scene = luar.scene{ ambient = scenery.ambient, render = { depth = 4 } }
  local pool, rain = luar.water(physics.pool(settings)), physics.rain(settings)
  rain.on_drop = function(x, z) play_effect("drop", x, z) end
  scene:add(scenery.sun())
  pool:float(scene:add(models.grid():translate(0, FREEBOARD, 0)), { radius = 1.5 * models.pitch })
  return setmetatable({
    settings = settings, play_effect = play_effect, scene = scene, pool = pool, pieces = {}, sinking = {},
    rain = pool:rain(scene, rain), rain_rate = rain.rate, spray = Spray.new(scene, pool),
    floor_texture = settings.Floor.TexFile or riverbed(),
    makers = { x = models.cross(settings.Piece.XTexFile), o = models.nought(settings.Piece.OTexFile) },
    nodes = { water = scene:add(NOTHING), floor = scene:add(NOTHING), pointer = scene:add(NOTHING),
              line = scene:add(NOTHING) },
  }, BoardScene)
end

---@param options luar.tictactoe.Options
function BoardScene:set(options)
  local size = math.floor(self.settings.Water.FineVerts * FIELD_SCALES[options.detail])
  self.pool:set{ size = size, caustics = options.caustics }
  self.nodes.water:replace(self.pool:shape(scenery.water(self.settings, options)))
  self.nodes.floor:replace(scenery.floor(self.settings, options, self.floor_texture))
  self.scene.sky = scenery.sky(self.settings, options)
  self.rain.rate = options.rain and self.rain_rate or 0
end

--- Stirs the water as a fingertip would.
---@param place luar.Vec3
function BoardScene:touch(place)
  local radius, depth = physics.ripple(self.settings, "Small")
  self.pool:splash{ x = place.x, z = place.z, radius = 1.6 * radius, depth = 4 * depth }
  self.play_effect("drop", place.x, place.z)
end

local function land(self, body)
  local x, _, z = body.position:unpack()
  local radius, depth = physics.ripple(self.settings, "Large")
  self.pool:splash{ x = x, z = z, radius = radius, depth = depth }
  body.velocity = vec3(0, math.max(body.velocity.y, -self.settings.Piece.WaterVelocity), 0)
  self.spray:throw(body.position, models.piece_radius)
  self.play_effect("splash", x, z)
end

local function scatter(most)
  return most * (2 * math.random() - 1)
end

--- Lets a piece fall, a little askew as from a hand.
---@param mark luar.Mark
---@param square integer
function BoardScene:drop(mark, square)
  local shape = self.makers[mark](math.random(100)):rotate(scatter(7), { 0, 1, 0 }):translate(0, FREEBOARD, 0)
  local fall = physics.fall(self.settings, models.center_of(square))
  fall.radius, fall.up = models.piece_radius, { scatter(0.35), 1, scatter(0.35) }
  fall.on_splash = function(body) land(self, body) end
  self.pieces[square] = self.pool:float(self.scene:add(shape), fall)
end

---@return boolean
function BoardScene:has_piece_in_air()
  for _, body in pairs(self.pieces) do
    if not body.afloat then return true end
  end
  return false
end

--- Marks the square that a click would take.
---@param square? integer
function BoardScene:point_at(square)
  if square == self.pointed then return end
  self.pointed = square
  self.nodes.pointer:replace(square and models.corners():translate(models.center_of(square)) or NOTHING)
end

---@param squares integer[] three in a row
function BoardScene:strike_through(squares)
  self.line = { squares = squares, share = 0 }
end

--- Sinks every piece.
function BoardScene:clear()
  for _, body in pairs(self.pieces) do
    local node = self.scene:add(body.node:get():translate(-body.position)):translate(body.position)
    table.insert(self.sinking, { node = node, from = body.position, share = 0 })
    body:remove()
  end
  self.pieces, self.line = {}, nil
  self.nodes.line:replace(NOTHING)
end

--- They shrink as they sink, and vanish before they reach the floor.
local function sink(self, dt)
  for i = #self.sinking, 1, -1 do
    local piece = self.sinking[i]
    piece.share = piece.share + dt / SINK_SECONDS
    if piece.share < 0.99 then
      local fallen = vec3(0, scenery.depth(self.settings) * piece.share ^ 2, 0)
      piece.node:place(transform.translate(piece.from - fallen) * transform.scale(1 - piece.share ^ 3))
    else
      table.remove(self.sinking, i).node:remove()
    end
  end
end

--- It grows from the middle piece, and then rides on all three.
local function draw_line(self, dt)
  local line = self.line
  line.share = math.min(line.share + dt / LINE_SECONDS, 1)
  local first, last = self.pieces[line.squares[1]].position, self.pieces[line.squares[3]].position
  local middle, reach = (first + last) / 2 + { 0, 0.45, 0 }, (last - first) / 2 + (last - first):unit() * 0.9
  self.nodes.line:replace(models.winning_line(middle - reach * line.share, middle + reach * line.share))
end

---@param dt number
function BoardScene:step(dt)
  self.pool:step(dt)
  self.spray:step(dt)
  sink(self, dt)
  if self.line then draw_line(self, dt) end
end

return BoardScene
