local Decoder = require "luar.app.terminal.decoder"
local assert = require "luassert"

local function describe_event(event)
  local words = { event.type, (event.ctrl and "ctrl+" or "") .. (event.alt and "alt+" or "")
    .. (event.shift and "shift+" or "") .. (event.key or event.text or event.button or "") }
  if event.scancode ~= event.key then words[#words + 1] = "at " .. event.scancode end
  if event.repeated then words[#words + 1] = "again" end
  if event.x then words[#words + 1] = ("%d,%d"):format(event.x, event.y) end
  if event.dx then words[#words + 1] = ("by %d,%d"):format(event.dx, event.dy) end
  return (table.concat(words, " "):gsub("  ", " "))
end

local function feed(decoder, bytes, now)
  local events = {}
  decoder:feed(bytes, now or 0, events)
  for i, event in ipairs(events) do events[i] = describe_event(event) end
  return table.concat(events, "; ")
end

local CASES = {
  ["w"] = "keydown w; text w",
  ["W"] = "keydown shift+w; text shift+W",
  ["é"] = "keydown é; text é",
  ["\19"] = "keydown ctrl+s",
  ["\27x"] = "keydown alt+x",
  ["\r\127"] = "keydown return; keydown backspace",
  ["\27[A\27OD"] = "keydown up; keydown left",
  ["\27[1;5C"] = "keydown ctrl+right",
  ["\27[Z"] = "keydown shift+tab",
  ["\27[24~\27OP"] = "keydown f12; keydown f1",
  ["\27Ow"] = "keydown kp7; text 7",
  ["\27[<0;3;4M\27[<32;5;3M\27[<0;5;3m"] = "press left 2,3; move 4,2 by 2,-1; release left 4,2",
  ["\27[<65;1;1M"] = "wheel 0,0 by 0,-1",
  ["\27[97:65;2;65u"] = "keydown shift+a; text shift+A",
  ["\27[122::119;1:2u"] = "keydown z at w again; text z",
  ["\27[119;129:3u"] = "keyup w",
  ["\27[57417;1:1u"] = "keydown kp4",
  ["\27[99;69u"] = "keydown ctrl+c",
}

describe("the terminal decoder", function()
  it("reads keys and the mouse, however the bytes are split", function()
    for bytes, expected in pairs(CASES) do
      for cut = 0, #bytes do
        local decoder = Decoder.new()
        local got = feed(decoder, bytes:sub(1, cut)) .. "; " .. feed(decoder, bytes:sub(cut + 1))
        assert.are.equal(expected, (got:gsub("^; ", ""):gsub("; $", "")))
      end
    end
  end)

  it("takes Escape alone for the key, once nothing has followed", function()
    local decoder = Decoder.new()
    assert.are.equal("", feed(decoder, "\27", 1))
    assert.are.equal("keydown escape", feed(decoder, "", 1.05))
  end)

  it("holds a key for a quarter of a second after its last repeat, however many were queued", function()
    local decoder = Decoder.new()
    feed(decoder, ("\27[A"):rep(50), 1)
    assert.are.equal("", feed(decoder, "", 1.2))
    assert.are.equal("keyup up", feed(decoder, "", 1.26))
  end)

  it("waits for the real release where the terminal reports them", function()
    local decoder = Decoder.new()
    assert.are.equal("keydown up", feed(decoder, "\27[?31u\27[A", 0))
    assert.are.equal("", feed(decoder, "", 5))
    assert.are.equal("keyup up", feed(decoder, "\27[1;1:3A", 5))
  end)

  it("enables graphics only when they are confirmed", function()
    local decoder = Decoder.new()
    assert.are.equal("", feed(decoder, "\27_Gi=31;OK\27\\\27_Gi=32;EBADF:no such file\27\\\27[?62;c"))
    assert.are.same({ [Decoder.STREAMED] = true, [Decoder.SHARED] = false }, decoder.graphics)
    assert.is_true(decoder.answered)
  end)

  it("enables 24-bit colour when the colour that we set is read back", function()
    for answer, expected in pairs{ ["1$r0;48:2::1:2:3m"] = true, ["1$r48;5;16m"] = false, ["0$r"] = false } do
      local decoder = Decoder.new()
      assert.are.equal("", feed(decoder, "\27P" .. answer .. "\27\\"))
      assert.are.equal(expected, decoder.has_true_color == true)
    end
  end)

  it("makes only valid text of any bytes, and recovers", function()
    math.randomseed(6)
    local pieces = {
      "\27", "[", "<", ";", ":", "u", "~", "M", "O", "_G", "?", "9999999999999999999", "1", "\xE2", "\x80",
    }
    for _ = 1, 2000 do
      local decoder, bytes, events = Decoder.new(), "", {}
      for _ = 1, 12 do bytes = bytes .. pieces[math.random(#pieces)] end
      decoder:feed(bytes, 0, events)
      for _, event in ipairs(events) do assert(utf8.len(event.text or event.key or "")) end
      feed(decoder, "", 2)
      assert(feed(decoder, "z", 2) == "keydown z; text z")
    end
  end)
end)
