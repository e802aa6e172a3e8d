--- Turns the bytes that a terminal sends into events, and notes its answers to our questions.
local keys = require "luar.app.terminal.keys"

---@class luar.TerminalDecoder
---@field answered? boolean the last question
---@field graphics table<integer, boolean> which ways of sending pixels work
---@field has_true_color? boolean
---@field has_pixel_mouse? boolean
---@field cell_width number by which the pointer's place is multiplied
---@field cell_height number
---@field private reports_releases? boolean
---@field private pending string the start of a sequence
---@field private heard_at number
---@field private now number
---@field private events luar.Event[]
---@field private held table<string, number> when each key last came, where releases are not reported
---@field private x? number
---@field private y? number
local Decoder = { STREAMED = 31, SHARED = 32 }
Decoder.__index = Decoder

local HOLD_SECONDS = 0.25
local REPEAT_SECONDS = 0.09 -- between presses: anything faster is auto-repeat
local ESCAPE_SECONDS = 0.03 -- after which Escape is a key, and not the start of a sequence
local SEQUENCE_SECONDS, LONGEST_SEQUENCE = 1, 4096
local BUTTONS = { [0] = "left", "middle", "right" }
local NOTCHES = { [0] = { 0, 1 }, { 0, -1 }, { -1, 0 }, { 1, 0 } }

---@return luar.TerminalDecoder
function Decoder.new()
  return setmetatable({
    graphics = {}, held = {}, pending = "", heard_at = 0, cell_width = 1, cell_height = 1,
  }, Decoder)
end

--- The bits are 1 for Shift, 2 for Alt and 4 for Ctrl.
local function emit(self, event, modifiers)
  event.shift, event.alt, event.ctrl = modifiers & 1 ~= 0, modifiers & 2 ~= 0, modifiers & 4 ~= 0
  self.events[#self.events + 1] = event
end

--- The action is 1 for a press, 2 for a repeat and 3 for a release, or nil where the terminal does not say.
local function emit_key(self, key, scancode, modifiers, action, text)
  if key and not action then
    action = self.held[key] and self.now - self.held[key] < REPEAT_SECONDS and 2 or 1
    self.held[key] = self.now
  end
  local type, types = action == 3 and "keyup" or "keydown", action ~= 3 and modifiers & 6 == 0
  if key then
    emit(self, { type = type, key = key, scancode = scancode or key, repeated = action == 2 }, modifiers)
  end
  if text and types then emit(self, { type = "text", text = text }, modifiers) end
end

local function read_character(self, code, modifiers)
  local key, text = keys.by_code[code], keys.character(code)
  if not key and code < 32 then
    key, modifiers = code == 0 and "space" or string.char(code + 64):lower(), modifiers | 4
  end
  if text and text:find("^%u$") then modifiers = modifiers | 1 end
  emit_key(self, key or text and text:lower(), nil, modifiers, nil, text)
end

local function read_mouse(self, parameters, final)
  local bits, column, row = parameters:match("^<(%d%d?%d?);(%-?%d+);(%-?%d+)$")
  bits = math.tointeger(tonumber(bits))
  if not bits or bits >= 128 then return end
  local event = { x = (column - 0.5) * self.cell_width // 1, y = (row - 0.5) * self.cell_height // 1 }
  if bits & 64 ~= 0 then
    event.type, event.dx, event.dy = "wheel", table.unpack(NOTCHES[bits & 3])
  elseif bits & 32 ~= 0 or not BUTTONS[bits & 3] then
    event.type, event.dx, event.dy = "move", event.x - (self.x or event.x), event.y - (self.y or event.y)
  else
    event.type, event.button = final == "M" and "press" or "release", BUTTONS[bits & 3]
  end
  self.x, self.y = event.x, event.y
  emit(self, event, bits >> 2 & 7)
end

--- "1:2;3" gives {{1, 2}, {3}, {}}.
local function split(parameters)
  local fields = {}
  for field in (parameters .. ";;;"):gmatch("([^;]*);") do
    local numbers, place = {}, 0
    for digits in (field .. ":"):gmatch("([^:]*):") do
      place = place + 1
      numbers[place] = math.tointeger(tonumber(digits))
    end
    fields[#fields + 1] = numbers
  end
  return fields
end

local function name_of(code)
  return keys.by_code[code] or keys.character(code)
end

local function read_key(self, parameters, final)
  local codes, state, typed = table.unpack(split(parameters))
  local modifiers = math.max((state[1] or 1) - 1, 0) | (final == "Z" and 1 or 0)
  local action = state[2] or self.reports_releases and 1 or nil
  if final ~= "u" then
    local key = final == "~" and keys.by_number[codes[1]] or final:find("%u") and keys.by_letter[final]
    return emit_key(self, key, nil, modifiers, action)
  end
  local text = ""
  for _, code in ipairs(typed) do text = text .. (keys.character(code) or "") end
  local own_text = keys.character(modifiers & 1 ~= 0 and codes[2] or codes[1])
  emit_key(self, name_of(codes[1]), name_of(codes[3]), modifiers, action, text ~= "" and text or own_text)
end

local function read_sequence(self, parameters, final)
  if parameters:find("^<") then return read_mouse(self, parameters, final) end
  if parameters:find("^%?") then
    if final == "u" then
      self.reports_releases = (math.tointeger(tonumber(parameters:sub(2))) or 0) & 2 ~= 0
    end
    if final == "c" then self.answered = true end
    if parameters:find("^%?1016;[12]%$$") then self.has_pixel_mouse = true end
  elseif final == "O" then
    emit(self, { type = "blur" }, 0)
  elseif parameters:find("^[%d:;]*$") then
    read_key(self, parameters, final)
  end
end

local function read_answer(self, answer)
  local image = tonumber(answer:match("^G.-i=(%d+)"))
  if image then self.graphics[image] = answer:find(";OK$") ~= nil end
  if answer:find("^%d%$r.*48[:;]2[:;].*1[:;]2[:;]3") then self.has_true_color = true end
end

--- This and the next read one thing, and give where it ends, or nil if it is not all there yet.
local function read_text(self, bytes, at, modifiers)
  local lead = bytes:byte(at)
  local length = lead >= 0xF0 and 4 or lead >= 0xE0 and 3 or lead >= 0xC0 and 2 or 1
  if at + length - 1 > #bytes and bytes:find("^.[\x80-\xBF]*$", at) then return nil end
  if not utf8.len(bytes, at, at) then return at + 1 end
  read_character(self, utf8.codepoint(bytes, at), modifiers)
  return at + length
end

local function read_next(self, bytes, at)
  if bytes:byte(at) ~= 27 then return read_text(self, bytes, at, 0) end
  local parameters, final, after = bytes:match("^.%[([ -?]*)([@-~])()", at)
  if final then
    read_sequence(self, parameters, final)
    return after
  end
  final = bytes:match("^.O(%a)", at)
  if final then
    local key = keys.by_letter[final]
    emit_key(self, key, nil, 0, nil, key and key:match("^kp(.)$"))
    return at + 3
  end
  local answer, after_answer = bytes:match("^.[_P]([^\27]*)\27\\()", at)
  if answer then
    read_answer(self, answer)
    return after_answer
  end
  if bytes:find("^.O?$", at) or bytes:find("^.%[[ -?]*$", at) or bytes:find("^.[_P][^\27]*\27?$", at) then
    return nil
  end
  if bytes:byte(at + 1) ~= 27 then return read_text(self, bytes, at + 1, 2) end
  read_character(self, 27, 0)
  return at + 1
end

--- Call it often, with no bytes too, since time alone releases keys.
---@param bytes string
---@param now number
---@param events luar.Event[] is added to
function Decoder:feed(bytes, now, events)
  self.now, self.events = now, events
  if bytes ~= "" then self.heard_at = now end
  bytes = self.pending .. bytes
  local at = 1
  while at <= #bytes do
    local after = read_next(self, bytes, at)
    if not after then break end
    at = after
  end
  local pending, silence = bytes:sub(at), now - self.heard_at
  if pending == "\27" and silence >= ESCAPE_SECONDS then
    read_character(self, 27, 0)
    pending = ""
  end
  self.pending = silence < SEQUENCE_SECONDS and #pending < LONGEST_SEQUENCE and pending or ""
  for key, time in pairs(self.held) do
    if now - time >= HOLD_SECONDS then
      self.held[key] = nil
      emit_key(self, key, nil, 0, 3)
    end
  end
end

return Decoder
