--- Writes random Lua functions of a point.
---
--- Whatever steers them is exact in both floats and doubles, so that compiled and called results must agree:
--- `a`, `b` and `c` stay within 16 and have at most three binary places, and `h` is any 64-bit integer.
local PRELUDE = [[
local p = ...
local a, b, c, h = p.x, p.y, 1, floor(p.x * 8) * 31 + floor(p.y * 8)
local t, u = { p.z, 2, k = p.y }, { 3, p.x, k = 0 }
local v, w, m, s = p, t, nil, "left"
local function add(x) c = (c + x) // 1 % 32 - 16 return c, x end
local function halve(x, n) if x < 1 or n == 0 then return x // 1, n end return halve(x / 2, n - 1) end
]]

local ENVIRONMENT = {
  math = math, floor = math.floor, type = type, ipairs = ipairs, vec3 = require("luar").vec3,
  LIST = { [0] = 4, -1.5, 7, 0.25 }, GRID = { { 1, 2.5 }, { -3, 4, 5 }, { 6, 7 } },
  NAMED = { left = 2, right = -0.5 },
}

--- Each <name> in a rule is replaced by one of that name's rules. Deep down, only the first `plain` are used.
local GRAMMAR = {
  leaf = {
    "a", "b", "c", "a", "b", "p.x", "p.y", "p.z", "2", "-3",
    "0.5", "1.0", "t[1]", "w.k", "u[2]", "v.x", "(m or 1)",
    "(h & 15)", "(h >> 60)", "NAMED[s]", "#s",
  },
  number = {
    plain = 1, "<leaf>", "<leaf>", "(<leaf> * <leaf>)",
    "(<number> + <number>)", "(<number> - <number>)", "(- <number>)",
    "(<number> // <divisor>)", "(<number> % <divisor>)",
    "floor(<number>)", "math.ceil(<number>)", "math.abs(<number>)",
    "math.min(<number>, <number>)", "math.max(<number>, <number>)", "(<test> and <number> or <number>)",
    "LIST[floor(<number>) % 4]", "GRID[floor(<number>) % 3 + 1][(h & 1) + 1]", "(LIST[<leaf>] or <leaf>)",
    "w[floor(<leaf>) % 2 + 1]", "(halve(<leaf>, 3))", "(<integer> % 13)",
  },
  divisor = { "2", "3", "-5", "0.5", "-4.0", "(floor(p.z) + 1)" },
  kept = { "(<number> // 1 % 32 - 16)", "(<number> * 8 // 1 % 256 / 8 - 16)", "<leaf>" },
  integer = {
    plain = 3, "h", "floor(<leaf>)", "0x9E3779B97F4A7C15",
    "(<integer> * <integer>)", "(<integer> + <integer>)",
    "(<integer> - <integer>)", "(<integer> ~ <integer>)", "(<integer> | <integer>)", "(~<integer>)",
    "(<integer> >> 17)", "(<integer> << floor(<leaf> * 8))",
    "(<integer> // (<integer> | 1))", "(<integer> % 1000003)",
  },
  test = {
    plain = 4, "<number> < <number>", "<number> >= <leaf>", "<number> == <leaf>", "<integer> <= <integer>",
    "(<test> and <test>)", "(<test> or <test>)", "not (<test>)", "m", "s == 'left'", "w ~= u",
    "math.type(<number>) == 'integer'",
  },
  simple = {
    "a = <kept>", "b = <kept>", "a, b = b, <kept>", "c = <kept>",
    "h = <integer>", "b, a = add(<leaf>)", "w.k = <kept>",
    "t[floor(<leaf>) % 2 + 1] = <kept>", "w = <test> and u or t", "u = { <leaf>, <leaf>, k = <leaf> }",
    "v = vec3(<kept>, v.z, v.x)", "m = <test> and <leaf> or nil", "s = <test> and 'right' or s",
  },
  statement = {
    plain = 1, "<simple>", "<simple>", "<simple>",
    "if <test> then <block> end", "if <test> then <block> else <block> end",
    "if <test> then return <result> end", "for i = 1, <leaf> / 4 do <body> a = (a + i) % 16 end",
    "for _ = 2, 1, -1 do <body> end", "for _, x in ipairs(u) do b = x <body> end",
    "do local n = <leaf> while n < 9 do n = n + 4 <body> end end",
    "do local n = 0 repeat n = n + 1 <body> until n > 3 or <test> end",
    "if <test> and <test> then a = <risky> end",
  },
  risky = { "LIST[floor(<leaf>) % 5] + 0", "7 // floor(<leaf>)", "m + 0", "<leaf> | 0" },
  block = { "<statement>", "<statement> <simple>" },
  body = { "<block>", "<simple> if <test> then break end <statement>" },
  result = { "a + b * 32 + v.y, c + t[2] + w.k + u[1] + #s, <smooth> + (h ~ h >> 32) % 1021" },
  smooth = {
    "<number>", "math.sin(<leaf>)", "math.sqrt(math.abs(<number>))", "math.exp(<leaf> / 16)", "<leaf> / 3",
  },
  chunk = { "<statement>\n<statement>\nreturn <result>" },
}
local DEEPEST = 5

local function expand(name, depth)
  local rules = GRAMMAR[name]
  local rule = rules[math.random(depth >= DEEPEST and rules.plain or #rules)]
  return (rule:gsub("<(%a+)>", function(inner) return expand(inner, depth + 1) end))
end

--- Returns the function for a seed, its source, and its globals.
return function(seed)
  math.randomseed(seed)
  local source = PRELUDE .. expand("chunk", 0)
  return assert(load(source, "=seed " .. seed, "t", ENVIRONMENT)), source, ENVIRONMENT
end
