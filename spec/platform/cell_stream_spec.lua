local assert = require "luassert"
local core = require "luar.core"

local stream = core.tty.stream_cells

local function cells_of(color)
  local cells = core.cells(4, 2)
  cells:clear(color)
  return cells
end

describe("the stream of cells", function()
  it("sets a colour once, and moves once for each row", function()
    assert.are.equal("\27[1;1H\27[48;2;1;20;255m    \27[2;1H    ",
      stream(cells_of(0x0114ff), core.cells(4, 2), true, true))
  end)

  it("sends only the cells that have changed", function()
    local shown, wanted = core.cells(40, 10), core.cells(40, 10)
    stream(wanted, shown, true, true)
    assert.are.equal("", stream(wanted, shown, false, true))
    local ui = require("luar.ui").new()
    ui:begin(wanted, 1)
    ui:print("é", 5 * 8, 3 * 16, { color = "#ffffff" })
    ui:finish()
    ui:paint(wanted)
    assert.are.equal("\27[4;6H\27[38;2;255;255;255;48;2;0;0;0mé", stream(wanted, shown, false, true))
  end)

  it("keeps the hue of a dark picture in 256 colours, by mixing two", function()
    local frame, cells = core.frame(4, 4), core.cells(4, 2)
    frame:clear(0x1c1c40)
    core.cells_from_frame(cells, frame)
    -- A quarter of entry 18, (0, 0, 135), and the rest of entry 235, a grey of 38, make (28, 28, 62).
    assert.matches("38;5;18;48;5;235m░░░░", stream(cells, core.cells(4, 2), true, false))
  end)

  it("finds the colours of xterm's palette", function()
    for color, entry in pairs{ [0xff0000] = 196, [0x5f87af] = 67, [0x808080] = 244,
      [0] = 16, [0xffffff] = 231 } do
      assert.matches("48;5;" .. entry .. "m", stream(cells_of(color), core.cells(4, 2), true, false))
    end
  end)
end)
