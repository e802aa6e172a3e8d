--- The names of keys, by how terminals send them.
local keys = {}

--- By character, or by the number that kitty's protocol gives a key that has none.
keys.by_code = {
  [8] = "backspace", [9] = "tab", [10] = "return", [13] = "return", [27] = "escape", [32] = "space",
  [127] = "backspace", [57358] = "capslock", [57359] = "scrolllock", [57360] = "numlock", [57362] = "pause",
  [57427] = "kp5", [57441] = "lshift", [57442] = "lctrl", [57443] = "lalt", [57444] = "lgui",
  [57447] = "rshift", [57448] = "rctrl", [57449] = "ralt", [57450] = "rgui",
}
-- The keypad with Num Lock, and then without it.
for i, name in ipairs{ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ".", "/", "*", "-", "+", "enter", "=", ",",
                       4, 6, 8, 2, 9, 3, 7, 1, 0, "." } do
  keys.by_code[57398 + i] = "kp" .. name
end

--- By the letter that ends a sequence.
keys.by_letter = {
  A = "up", B = "down", C = "right", D = "left", E = "kp5", F = "end", H = "home", M = "kpenter",
  P = "f1", Q = "f2", R = "f3", S = "f4", X = "kp=", Z = "tab",
  j = "kp*", k = "kp+", l = "kp,", m = "kp-", n = "kp.", o = "kp/",
}
for digit = 0, 9 do keys.by_letter[string.char(("p"):byte() + digit)] = "kp" .. digit end

--- By the number before a tilde.
keys.by_number = {
  "home", "insert", "delete", "end", "pageup", "pagedown", "home", "end",
  [11] = "f1", [12] = "f2", [13] = "f3", [14] = "f4", [15] = "f5", [17] = "f6", [18] = "f7", [19] = "f8",
  [20] = "f9", [21] = "f10", [23] = "f11", [24] = "f12", [57427] = "kp5",
}

--- Returns nil for a control character, and for the private codes of other keys.
---@param code? integer
---@return string?
function keys.character(code)
  if not code or code < 32 or code > 0x10FFFF then return nil end
  if code >= 127 and code < 160 or code >= 0xD800 and code <= 0xF8FF then return nil end
  return utf8.char(code)
end

return keys
