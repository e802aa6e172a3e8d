local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local outlines = require "spec.support.outlines"

local vec3 = luar.vec3

local function extrude(data) return luar.extrude{ outline = data } end

local function bezier(points, t)
  if #points == 1 then return points[1] end
  local fewer = {}
  for i = 2, #points do fewer[i - 1] = points[i - 1] * (1 - t) + points[i] * t end
  return bezier(fewer, t)
end

--- Writes a number in one of the ways that programs do, with as little before it as will do.
local function spell(number, before)
  local styles = { "%.17g", "%+.17g", "%.17e", "%.17E" }
  local word = styles[math.random(#styles)]:format(number):gsub("^([+-]?)0%.", "%1.")
  local runs_on = before:find("%a$") or word:find("^[+-]") or word:find("^%.") and before:find("%.%d*$")
  return (runs_on and math.random(2) == 1 and "" or ({ " ", ",", " , ", "\n\t" })[math.random(4)]) .. word
end

--- Draws a random contour twice: as path data, and as many points.
local Pen = {}
Pen.__index = Pen

local function any_point() return vec3(math.random(-8, 8) / 8, math.random(-8, 8) / 8, 0) end

--- Arguments are numbers, points, or { axis, value } for a lone coordinate.
function Pen:write(letter, ...)
  local is_relative = math.random(2) == 1
  local origin = is_relative and self.at or vec3(0)
  letter = is_relative and letter:lower() or letter
  if letter ~= self.implied or math.random(2) == 1 then self.data = self.data .. letter end
  self.implied = ({ M = "L", m = "l" })[letter] or letter
  for _, argument in ipairs{ ... } do
    if type(argument) == "string" then
      self.data = self.data .. " " .. argument .. " "
    elseif type(argument) == "number" or argument.axis then
      local value = tonumber(argument) or argument.value - origin[argument.axis]
      self.data = self.data .. spell(value, self.data)
    else
      self.data = self.data .. spell(argument.x - origin.x, self.data)
      self.data = self.data .. spell(argument.y - origin.y, self.data)
    end
  end
end

function Pen:trace(point_at, steps)
  for i = 1, steps do table.insert(self.points, point_at(i / steps)) end
  self.at = self.points[#self.points]
end

function Pen:curve(...)
  local controls = { self.at, ... }
  self:trace(function(t) return bezier(controls, t) end, #controls == 2 and 1 or 40)
  self.control, self.degree = controls[#controls - 1], #controls - 1
end

function Pen:mirrored(degree)
  return self.degree == degree and self.at * 2 - self.control or self.at
end

--- Chooses the ellipse and the angles first, so that nothing is solved for.
function Pen:arc()
  local rx, ry, tilt = 0.1 + math.random() / 2, 0.1 + math.random() / 2, 6 * math.random()
  local start, sweep = 6 * math.random(), 12 * math.random() - 6
  local function offset(t)
    local x, y = rx * math.cos(start + sweep * t), ry * math.sin(start + sweep * t)
    return vec3(x * math.cos(tilt) - y * math.sin(tilt), x * math.sin(tilt) + y * math.cos(tilt), 0)
  end
  local center = self.at - offset(0)
  local flags = (math.abs(sweep) > math.pi and "1" or "0") .. (sweep > 0 and "1" or "0")
  self:write("A", rx, ry, math.deg(tilt), flags, center + offset(1))
  self:trace(function(t) return center + offset(t) end, 60)
  self.degree = nil
end

local STEPS = {
  function(pen, a) pen:write("L", a) pen:curve(a) end,
  function(pen, a) pen:write("H", { axis = "x", value = a.x }) pen:curve(vec3(a.x, pen.at.y, 0)) end,
  function(pen, a) pen:write("V", { axis = "y", value = a.y }) pen:curve(vec3(pen.at.x, a.y, 0)) end,
  function(pen, a, b, c) pen:write("C", a, b, c) pen:curve(a, b, c) end,
  function(pen, a, b) pen:write("S", a, b) pen:curve(pen:mirrored(3), a, b) end,
  function(pen, a, b) pen:write("Q", a, b) pen:curve(a, b) end,
  function(pen, a) pen:write("T", a) pen:curve(pen:mirrored(2), a) end,
  Pen.arc,
}

local function random_path(seed)
  math.randomseed(seed)
  local pen, contours = setmetatable({ data = "", at = vec3(0) }, Pen), {}
  for i = 1, 2 do
    local start = any_point()
    pen:write("M", start)
    pen.points, pen.at, pen.degree = { start }, start, nil
    for _ = 1, 5 do STEPS[math.random(#STEPS)](pen, any_point(), any_point(), any_point()) end
    if math.random(2) == 1 then
      pen:write("Z")
      pen.at = start
    end
    contours[i] = {}
    for j, point in ipairs(pen.points) do contours[i][j] = { point.x, point.y } end
  end
  return pen.data, contours
end

describe("SVG path data", function()
  it("fills what the same curves do, however its commands and numbers are written", function()
    for seed = 1, 60 do
      local data, contours = random_path(seed)
      local shape = extrude(data)
      for _ = 1, 25 do
        local x, y = 2 * math.random() - 1, 2 * math.random() - 1
        if shape:contains{ x, y, 0.5 } ~= outlines.fills(contours, "evenodd", x, y) then
          assert(outlines.distances(outlines.edges(contours), x, y) < 5e-3, data) -- the points cut corners
        end
      end
    end
  end)

  it("gives a solid, or an error with a position, when a character is changed", function()
    for seed = 101, 250 do
      local data = random_path(seed)
      local at = math.random(#data)
      local pick = math.random(12)
      local stray = ("Zz.-e,x\0A9 \xE2"):sub(pick, pick)
      local ok, made = pcall(extrude, data:sub(1, at - 1) .. stray .. data:sub(at + 1))
      assert(ok and ~made or made:find("at character %d+, expected") or made:find("no area"), made)
    end
  end)

  it("takes flags that run into the next number", function()
    expect.vector({ 1, 0.5, 1 }, select(2, extrude("M0 .5a.5.5 0 011 0z"):bounds()), 1e-9)
    expect.vector({ 0, 0, 0 }, extrude("M0 .5a.5.5 0 011 0z"):bounds(), 1e-9)
  end)

  it("treats arcs that are out of range as the standard says", function()
    local enlarged = extrude("M-2 0A1-1 0 0 0 2 0z")
    assert.is_near(2, cast(enlarged)({ 0, 1, 0.5 }, { 0, 1, 0 }).position.y, 1e-9)
    assert.are.equal(8, extrude("M0 0A0 1 0 1 1 1 0A1 1 0 1 1 1 0V1z"):triangle_count())
  end)

  it("starts a contour where the last one began, if it has no move", function()
    assert.is_true(extrude("M1 1h1v1z l-1 0v-1z"):contains{ 0.2, 0.8, 0.5 })
  end)

  it("says where it goes wrong, and how", function()
    for data, message in pairs{
      [""] = "at character 1, expected M or m, with which path data begins, but the data ends",
      ["logo.svg"] = "at character 1, expected M or m, with which path data begins, got 'logo.svg'",
      ["M0 0 L1"] = "at character 8, expected a number for 'L', but the data ends",
      ["M0 0 c1 2 3 4 z"] = "at character 15, expected a number for 'c', got 'z'",
      ["M0 0 A1 1 0 2 0 1 1"] = "at character 13, expected a flag, 0 or 1, for 'A', got '2'",
      ["M0 0 H1px"] = "at character 8, expected a command (one of MLHVCSQTAZ), got 'px'",
      ["M0 0 H1 V1 Z 5"] = "at character 14, expected a command",
      ["M0 0 H1e99"] = "at character 7, expected a number from -1e15 to 1e15",
      ["M0 0 H−1"] = "at character 7, expected a number for 'H', got a character that is not printable ASCII",
    } do
      expect.blame(function() luar.extrude{ outline = data } end, message)
    end
  end)
end)
