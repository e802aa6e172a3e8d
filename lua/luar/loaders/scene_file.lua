--- Runs a Lua file that returns a scene, a shape, a piece or a material, with `require` and relative paths
--- taken from its folder.
local check = require "luar.check"
local core = require "luar.core"
local finally = require "luar.finally"
local scene = require "luar.scene"
local script = require "luar.script"
local sources = require "luar.sources"

--- The standard functions whose first argument is a path. Changing the working folder instead would disturb
--- other threads of a program that embeds luar.
local TAKE_PATHS = {
  [_G] = { "dofile", "loadfile" },
  [io] = { "open", "lines", "input", "output" },
  [os] = { "remove", "rename" },
}
local WRITERS = { output = true, remove = true, rename = true }

local function resolving(original, name)
  return check.public(function(...)
    if type((...)) ~= "string" then return original(...) end
    local path, second = core.resolve(..., name), select(2, ...)
    if name == "rename" then
      second = core.resolve(second, name)
      sources.disregard(second)
    end
    local writes = WRITERS[name] or name == "open" and tostring(second):find("[wa+]")
    if writes then sources.disregard(path) else sources.note(path) end
    if name == "rename" then return original(path, second) end
    return original(path, select(2, ...))
  end)
end

--- Gives a value that undoes it all when closed.
local function enter(folder)
  local undo, loaded, searchers = {}, script.package.loaded, script.package.searchers
  local function replace(owner, name, value)
    undo[#undo + 1] = { owner, name, owner[name] }
    owner[name] = value
  end

  -- Forgetting its modules afterwards lets another scene have others of the same names.
  local function search(name)
    local loader, path = script.search(folder, name)
    if path then undo[#undo + 1] = { loaded, name, nil } end
    local elsewhere = not path and package.searchpath(name, package.path)
    if elsewhere then sources.note(elsewhere) end
    return loader, path
  end
  table.insert(searchers, 2, search)
  for owner, names in pairs(TAKE_PATHS) do
    for _, name in ipairs(names) do replace(owner, name, resolving(owner[name], name)) end
  end
  local outer_folder = core.swap_folder(folder)

  return finally(function()
    core.swap_folder(outer_folder)
    for _, change in ipairs(undo) do change[1][change[2]] = change[3] end
    for i, searcher in ipairs(searchers) do
      if searcher == search then table.remove(searchers, i) end
    end
  end)
end

local A_SCENE = "a scene (end it with 'return scene'), a shape, a piece or a material"

local function read_showable(value)
  return scene.read(value) or check.material(value)
end

local function run(path, read, expected, chunk, folder)
  local _ <close> = enter(folder)
  local result = chunk()
  if check.is_app(result) then check.raise("%s returns an app: play it with 'luar run'", path) end
  local is_piece = type(result) == "function"
  if is_piece then result = result{} end
  if not (read(result) or check.shape(result)) then
    local what = is_piece and "what the file's function gives" or "what the file returns"
    core.raise_wrong_value(path, what, is_piece and "a shape" or expected, result)
  end
  if scene.read(result) then result:settings() end -- so that a fault in them is found on loading
  return result, is_piece
end

local scene_file = {}

---@param path string
---@return luar.Scene|luar.Shape|luar.Material
---@return boolean is_piece the file returned a function, which gave this
function scene_file.scene(path)
  return run(path, read_showable, A_SCENE, script.load(path))
end

--- The same for text, as if it were a file in the working folder, or in the read root if that is outside it.
---@param text string
---@param name string
---@return luar.Scene|luar.Shape|luar.Material, boolean is_piece
function scene_file.text(text, name)
  local chunk, problem = load(text:gsub("^\u{FEFF}", ""), "=" .. name, "t")
  if not chunk then error(problem, 0) end
  return run(name, read_showable, A_SCENE, chunk, assert(core.real_path(".") or core.read_root()))
end

---@param path string
---@return luar.Shape
function scene_file.shape(path)
  return (run(path, check.shape, "a shape", script.load(path)))
end

return scene_file
