--- Scripts that would run for hours, or for ever. `luar` is defined, and `scene` is returned after each.
local LOOP = "function() while true do end end"
local SLOW = "('a'):rep(40), ('a*'):rep(40) .. 'b'"
local HUGE = "setmetatable({}, { __len = function() return 1 << 30 end, "
  .. "__index = rawlen, __newindex = rawequal })"
local CLOSING = "local _ <close> = setmetatable({}, { __close = LOOP })"

local scripts = {
  "while true do pcall(LOOP) end",
  "xpcall(error, LOOP)",
  "while true do xpcall(LOOP, LOOP) end",
  "string.find(SLOW)", "string.match(SLOW)", "string.gmatch(SLOW)()", "string.gsub(SLOW, '')",
  "while true do pcall(string.find, SLOW) end",
  "local text = ('a'):rep(1 << 24) while true do text:find(('a'):rep(1 << 20) .. 'b', 1, true) end",
  "string.find(('('):rep(1 << 24), '%b()')",
  "while true do string.rep('', 1 << 60) end",
  "local text = ('a'):rep(1 << 22) while true do text:upper() end",
  "table.move({}, 1, 1 << 60, 2)", "table.insert(HUGE, 1, 0)", "table.remove(HUGE, 1)", "table.sort(HUGE)",
  "table.concat(HUGE)",
  "setmetatable({}, { __gc = LOOP }) collectgarbage()",
  "local class = { __gc = true } setmetatable({}, class) class.__gc = LOOP collectgarbage()",
  "for _ = 1, 99 do setmetatable({}, { __gc = function() string.find(SLOW) end }) end collectgarbage()",
  "CLOSING while true do end",
  "while true do coroutine.resume(coroutine.create(LOOP)) end",
  "coroutine.wrap(function() CLOSING while true do end end)()",
  "local co = coroutine.create(function() CLOSING coroutine.yield() end) "
    .. "coroutine.resume(co) coroutine.close(co)",
  "error(setmetatable({}, { __tostring = LOOP }))",
  "while true do pcall(load('while true do pcall(LOOP) end', '@[luar]/check.lua')) end",
  "load(collectgarbage)",
  "luar.param{ name = 'a', default = 'b', choices = setmetatable({}, { __index = type }) }",
  "scene.sky = function() return string.find(SLOW) end scene:render{ size = { 1, 1 } }",
  "scene.sky = function() for _ = 1, 9999 do string.find(('a'):rep(999), 'a*b') end end "
    .. "scene:render{ size = { 1, 1 } }",
}

for i, script in ipairs(scripts) do
  scripts[i] = script:gsub("CLOSING", CLOSING):gsub("%u%u%u%u", { LOOP = LOOP, SLOW = SLOW, HUGE = HUGE })
end

return scripts
