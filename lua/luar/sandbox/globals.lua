--- Makes the global table of untrusted scenes. Its libraries are copies, so that a scene which changes them
--- changes nothing that the library or the command calls.
local allowed = require "luar.sandbox.allowed"
local check = require "luar.check"
local core = require "luar.core"
local script = require "luar.script"
local sources = require "luar.sources"

--- Gives the message for something that a scene may not do.
---@type fun(what: string): string
local explain

local function refuse(what)
  check.raise("%s", explain(what))
end

--- The allowed fields of a library. Its other functions are there too, to say why they do not work.
local function copy_allowed(library, list, prefix)
  local copy, is_allowed = {}, allowed.test(list)
  for name, value in pairs(library) do
    if is_allowed(name) then
      copy[name] = value
    elseif type(value) == "function" then
      copy[name] = core.public(function() refuse(prefix .. name) end)
    end
  end
  return copy
end

--- These look the real functions up at each call, since loading a file replaces them for a while.
local function add_files(globals)
  local function check_input()
    if core.read_root() or core.refuse_reading("/dev/stdin") then refuse("reading standard input") end
  end
  local input
  local function current_input()
    return input or check_input() or io.stdin
  end
  local own = {}
  function own.open(path, mode)
    if mode ~= nil and mode ~= "r" and mode ~= "rb" then refuse("io.open for writing") end
    return io.open(path, mode)
  end
  function own.input(file)
    input = io.type(file) and file or file and assert(io.open(file)) or input
    return current_input()
  end
  function own.output(file)
    if file ~= nil and not io.type(file) then refuse("io.output to a file") end
    return io.output(file)
  end
  function own.lines(path, ...)
    if path == nil then return current_input():lines(...) end
    return io.lines(path, ...)
  end
  function own.read(...) return current_input():read(...) end
  for name, fn in pairs(own) do globals.io[name] = core.public(fn) end
  globals.io.stdin = pcall(check_input) and io.stdin or nil
end

local function add_loaders(globals)
  local function text_only(chunk, problem)
    if chunk then return chunk end
    return nil, problem:find("^attempt to load a binary chunk") and explain("loading bytecode") or problem
  end
  local function load_file(path, _, ...)
    if path == nil then refuse("loading standard input") end
    return text_only(loadfile(script.distinct_name(path), "t", ...))
  end
  globals.loadfile = core.public(load_file)
  globals.dofile = core.public(function(path) return assert(load_file(path))() end)
  globals.load = core.public(function(source, name, _, ...)
    -- A reader that is written in C would run no hook, and so could not be stopped.
    local reader = type(source) == "function" and function() return source() end
    name = name or not reader and source or nil
    if type(name) == "string" and name:find("^@") then name = "@" .. script.distinct_name(name:sub(2)) end
    return text_only(load(reader or source, name, "t", ...))
  end)
end

--- As package.searchpath, but it finds only what a scene may read.
local function search_path(name, templates, separator, replacement)
  local tried = {}
  local pattern = string.gsub(separator or ".", "%p", "%%%0")
  if pattern ~= "" then name = string.gsub(name, pattern, replacement or "/") end
  for template in string.gmatch(templates, "[^;]+") do
    local path = template:gsub("%?", { ["?"] = name })
    if not core.refuse_reading(path) and core.real_path(path) then return path end
    tried[#tried + 1] = ("no file '%s'"):format(path)
  end
  return nil, table.concat(tried, "\n\t")
end

local function add_require(globals)
  local own = globals.package
  local loaded, preload = {}, {}
  for name in pairs(allowed.standard) do loaded[name] = globals[name] end
  own.loaded, own.preload, own.searchpath = loaded, preload, core.public(search_path)
  own.path, own.cpath = core.read_root() and "" or package.path, ""

  local function search_built_in(name)
    if preload[name] then return preload[name], ":preload:" end
    if allowed.modules[name] then
      return function() return copy_allowed(require(name), allowed.modules[name], name .. ".") end
    end
    if package.preload[name] then refuse(("the module '%s'"):format(name)) end
  end
  local function search_lua_path(name)
    local path, tried = search_path(name, own.path)
    if not path then return tried end
    sources.note(path)
    return script.load(path), path
  end
  local function search_native()
    return explain("a module written in C")
  end
  own.searchers = { search_built_in, search_lua_path, search_native }

  globals.require = core.public(function(name)
    check.value("require", "the name", check.string, name)
    if loaded[name] then return loaded[name] end
    local tried = { ("module '%s' not found:"):format(name) }
    for _, search in ipairs(own.searchers) do
      local loader, place = search(name) ---@type any, any
      if type(loader) == "function" then
        local module = loader(name, place)
        if module ~= nil or loaded[name] == nil then loaded[name] = module == nil or module end
        return loaded[name], place
      end
      if type(loader) == "string" and loader ~= "" then tried[#tried + 1] = loader end
    end
    check.raise("%s", table.concat(tried, "\n\t"))
  end)
end

local function add_system(globals)
  globals.os.getenv = core.read_root() and function() return nil end or os.getenv
  globals.os.setlocale = core.public(function(locale, category)
    if locale ~= nil then refuse("os.setlocale") end
    return os.setlocale(nil, category)
  end)
  --- Scenes use this to find their own file. The running function is left out, as it may be the library's.
  globals.debug.getinfo = core.public(function(subject, what)
    local info = debug.getinfo(type(subject) == "function" and subject or (tonumber(subject) or 0) + 2, what)
    if info then info.func = nil end
    return info
  end)
end

--- Strings and files have metatables that all code shares. A scene may add string methods, but replace none.
local function hide_shared_metatables(globals)
  debug.getmetatable("").__metatable = { __index = globals.string }
  setmetatable(string, { __index = function(_, name) return rawget(globals.string, name) end })
  debug.getmetatable(io.stdout).__metatable = "FILE*"
end

---@param explain_refusal fun(what: string): string
---@return table
return function(explain_refusal)
  explain = explain_refusal
  local globals = copy_allowed(_G, allowed.standard._G, "")
  for name, list in pairs(allowed.standard) do
    globals[name] = name == "_G" and globals or copy_allowed(_G[name], list, name .. ".")
  end
  add_files(globals)
  add_loaders(globals)
  add_require(globals)
  add_system(globals)
  hide_shared_metatables(globals)
  return globals
end
