--- Every function of Lua's and luar's is either allowed in lua/luar/sandbox/allowed.lua, or named here.
local allowed = require "luar.sandbox.allowed"
local assert = require "luassert"
local core = require "luar.core"
local luar = require "luar"
local shell = require "spec.support.shell"

--- Closed to scenes, or given to them in a limited form. rights_spec.lua tries those that change something.
local CLOSED = {
  _G = "dofile load loadfile require",
  io = "input lines open output popen read stdin tmpfile",
  os = "execute exit getenv remove rename setlocale tmpname",
  debug = [[debug gethook getinfo getlocal getmetatable getregistry getupvalue getuservalue setcstacklimit
    sethook setlocal setmetatable setupvalue setuservalue upvalueid upvaluejoin]],
  package = "cpath loaded loadlib path preload searchers searchpath",
  luar = "app",
  ["luar.boxels"] = "write",
  ["luar.level"] = "write",
  ["luar.level.body"] = "__index eye place step", -- an instance has them
  ["luar.tictactoe.game"] = "__index close play_again set_option start step try",
  ["luar.core"] = [[write_file copy_file make_folder lock_file sync save_image check_image_path
    check_output_path write_shard read_shard join_shards run_program denoise check_denoiser open_window
    speaker watchdog set_default_threads reserve_for_host divert_output restore_output
    program_path shape_methods mesh_solid find_unmeshable name_scenery learning upscaler]],
  ["luar.shape"] = "save",
  ["luar.learning"] = "forget",
  ["luar.upscaler"] = "add show",
  ["luar.image"] = "save",
  ["luar.encoder"] = "save",
  ["luar.speaker"] = "add add_wav close play stop",
}

local function faults_of(name, library, list)
  local faults, is_allowed, is_closed = {}, allowed.test(list), allowed.test(CLOSED[name])
  for key in pairs(library) do
    if is_allowed(key) == is_closed(key) then faults[#faults + 1] = name .. ": classify " .. key end
  end
  for key in (list ~= true and list or ""):gmatch("%S+") do
    if library[key] == nil then faults[#faults + 1] = name .. ": there is no " .. key end
  end
  return faults
end

describe("the lists of what a scene may use", function()
  it("classify Lua's standard library", function()
    local folder <close> = shell.folder()
    folder:write("names.lua", [[
      for name, value in pairs(_G) do
        if type(value) ~= "table" then print("_G", name) end
        for key in pairs(type(value) == "table" and value ~= _G and value ~= arg and value or {}) do
          print(name, key)
        end
      end]])
    local libraries = {}
    for name, key in folder:luar{ "run", "names.lua" }.out:gmatch("(%S+)\t(%S+)") do
      libraries[name] = libraries[name] or {}
      libraries[name][key] = true
    end
    assert.is_true(libraries.os.execute)
    for name, library in pairs(libraries) do
      assert.are.same({}, faults_of(name, library, allowed.standard[name]))
    end
  end)

  it("classify the modules that it may require, and the core", function()
    for name, list in pairs(allowed.modules) do assert.are.same({}, faults_of(name, require(name), list)) end
    assert.are.same({}, faults_of("luar.core", core, allowed.core))
  end)

  it("classify the methods of every class that is written in C", function()
    local count = 0
    for name, class in pairs(debug.getregistry()) do
      if type(name) == "string" and name:find("^luar%.") and type(class) == "table" and class.__metatable then
        local methods = name == "luar.image" and core.image_methods or class.__index
        if name == "luar.array" then methods = {} end -- indexing one gives only numbers
        assert.are.same({}, faults_of(name, methods, allowed.methods[name]))
        count = count + 1
      end
    end
    assert.is_true(count > 20)
  end)

  it("know the methods of a scene, of which only `record` writes", function()
    local methods = {}
    for name in pairs(getmetatable(luar.scene())) do methods[#methods + 1] = name:match("^%a.*") end
    table.sort(methods)
    assert.are.equal("add frame_count framed_camera free_slot item node project put raycast raycast_many "
      .. "record render settings step take_motions", table.concat(methods, " "))
  end)

  it("know every place where the core opens a file to read it", function()
    local found = shell.output([[grep -rlE '\b(fopen|opendir|aiImportFile[A-Za-z]*)\(' src | LC_ALL=C sort]])
    assert.are.same({
      "src/bindings/files/paths.c", "src/bindings/files/reading.c", -- these ask luar_refuse_reading
      "src/formats/models/import.c", "src/formats/models/import_files.c", -- within the read root
      "src/os/linux.c", -- /proc/self/statm
    }, { found:match(("(%S+)%s*"):rep(select(2, found:gsub("%S+", "")))) })
  end)
end)
