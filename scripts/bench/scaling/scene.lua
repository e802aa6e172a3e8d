--- One of the cases on its stage: luar render scene.lua --set case=sponge --set count=400
local luar = require "luar"

package.path = "scripts/bench/?.lua;" .. package.path
local cases = require "scaling.cases"
local case = cases[luar.param{ name = "case", default = "plate", choices = cases.names }]

local scene = luar.scene{ camera = { eye = { 3, 8, 11 }, target = { 0, 1, 0 }, fov = 45 }, sky = 0.2 }
scene:add(luar.plane())
if not case.at_night then scene:add(luar.light.sun{ direction = { -2, 3, 1 }, intensity = 2 }) end
case.fill(scene, luar.param{ name = "count", default = case.count, step = 1 })
return scene
