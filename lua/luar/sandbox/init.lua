--- Limits the scenes of this Lua state to reading files, for good. There are two defences:
---
--- 1. A scene has no way to reach what writes. It gets its own globals, with the allowed functions only.
--- 2. Every other function of the core, `io` and `os` works only for the host: not while any of a scene's
---    code is on the stack, nor in a coroutine or a finalizer. So the library cannot write for a scene.
---
--- A scene can change the objects that it holds, and their classes. So a command must take no path from
--- those, and hand their methods no function that writes.
local allowed = require "luar.sandbox.allowed"
local check = require "luar.check"
local core = require "luar.core"
local make_globals = require "luar.sandbox.globals"
local scene = require "luar.scene"
local script = require "luar.script"
require "luar.image" -- which adds image:save

local reserve_for_host = core.reserve_for_host -- the original, which is itself reserved below

local RULE = "by default a scene reads files, and changes nothing"
local APP_ADVICE = "it seems that the file returns an app: play it with 'luar run'"

local GLOBALS = 2 -- LUA_RIDX_GLOBALS, which chunks get unless they are given an environment

--- What the library reads with, for a scene too.
local READERS = { io = "open lines input output", os = "getenv setlocale" }

local function reserve_the_rest(functions, list, prefix, explain, are_methods)
  local is_allowed = allowed.test(list)
  for name, fn in pairs(functions) do
    if type(fn) == "function" and not is_allowed(name) then
      functions[name] = reserve_for_host(fn, explain(prefix .. name), are_methods and name or nil)
    end
  end
end

local function reserve_methods(explain)
  for name, class in pairs(debug.getregistry()) do
    if type(name) == "string" and name:find("^luar%.") and type(class) == "table" and class.__metatable then
      local methods = name == "luar.image" and core.image_methods or class.__index
      if type(methods) == "table" then
        reserve_the_rest(methods, allowed.methods[name], name:sub(#"luar." + 1) .. ":", explain, true)
      end
    end
  end
  scene.class.record = reserve_for_host(scene.class.record, explain("scene:record"), "record")
end

--- Gives a version of a standard function that reads only what it may, and otherwise calls `fail`.
local function checking_path(reader, fail)
  return function(path, ...)
    local reason = path ~= nil and core.refuse_reading(path)
    if reason then return fail(path .. ": " .. reason) end
    return reader(path, ...)
  end
end

local function limit_files(explain)
  local function give_failure(message) return nil, message end
  local read = checking_path(io.open, give_failure)
  local write = reserve_for_host(io.open, explain("io.open for writing"))
  rawset(io, "open", function(path, mode)
    return ((mode == nil or mode == "r" or mode == "rb") and read or write)(path, mode)
  end)
  rawset(io, "lines", checking_path(io.lines, function(message) check.raise("%s", message) end))
  rawset(_G, "loadfile", checking_path(loadfile, give_failure))
end

--- Call it once, before any scene is loaded.
---@param remedy string what lifts the limits, such as "--trust"
return function(remedy)
  local function explain(what)
    return ("%s needs %s: %s"):format(what, remedy, what == "luar.app" and APP_ADVICE or RULE)
  end
  local globals = make_globals(explain)
  for name, readers in pairs(READERS) do
    reserve_the_rest(_G[name], allowed.standard[name] .. " " .. readers, name .. ".", explain)
  end
  limit_files(explain)
  reserve_methods(explain)
  reserve_the_rest(core, allowed.core, "luar.core.", explain)
  debug.getregistry()[GLOBALS] = globals
  script.globals, script.package = globals, globals.package
end
