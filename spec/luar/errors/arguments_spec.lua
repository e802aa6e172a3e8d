local expect = require "spec.support.expect"
local luar = require "luar"

describe("a method", function()
  it("refuses an argument that it would ignore", function()
    local scene, ball, gold = luar.scene(), luar.sphere(), luar.material.gold()
    local node, turn, app = scene:add(ball), luar.transform.scale(2), luar.app{ scene = scene }
    for _, mistake in ipairs{
      function() scene:raycast({ 0, 0, 5 }, { 0, 0, -1 }, nil, 1) end,
      function() scene:step(1, 2) end,
      function() scene:render({}, "a.png") end,
      function() scene:record("a.gif", {}, 10) end,
      function() node:place(turn, turn) end,
      function() node:transform(turn, turn) end,
      function() node:restyle(gold, gold) end,
      function() node:replace(ball, gold) end,
      function() node:rotate(90, 0, 1, 0, { 1, 1, 1 }) end,
      function() app:pick(0.5, 0.5, {}) end,
      function() ball:translate(1, 2, 3, 4) end,
      function() ball:transform(turn, turn) end,
      function() ball:with(gold, gold) end,
      function() ball:contains(0, 0, 0, 0.1) end,
      function() ball:bounds(turn) end,
    } do
      expect.blame(mistake, "too many arguments")
    end
    assert.near(4, scene:raycast({ 0, 0, 5 }, { 0, 0, -1 }, nil).distance, 1e-9)
  end)

  it("says that a screen of pixels has no text to find", function()
    local driver <close> = luar.app{ scene = luar.scene{ sky = 1 } }:headless{ size = { 8, 8 } }
    expect.blame(function() driver:find("Quit") end, "cells = true")
  end)
end)
