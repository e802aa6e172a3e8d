local assert = require "luassert"
local shell = require "spec.support.shell"

--- The files that a script syncs, renames and deletes, in order, by the ends of their names.
local function disk_calls(script)
  local folder <close> = shell.folder()
  folder:write("script.lua", script)
  local trace = "strace -y -o ../calls -e trace=/fsync,/rename,/unlink -E ASAN_OPTIONS=detect_leaks=0 "
  local result = folder:run(trace .. shell.luar .. " run script.lua")
  assert.equal(0, result.status, result.err)
  local calls = {}
  -- Where the file system allows it, a draft has no name until it is whole.
  local text = folder:read("../calls"):gsub("#%d+[^\n]-deleted%)>?", "tmp>")
  for call, name in text:gmatch('(%a+)%d?%([^\n]-(%a+)[>"][,)][^\n]*') do
    table.insert(calls, call:gsub("at$", "") .. " " .. name)
  end
  return table.concat(calls, ", ")
end

describe("the disk", function()
  it("has each change in the journal, and then the whole level before the journal goes", function()
    local calls = disk_calls[[
      local document = require("luar.editor.document").new("unsaved")
      local lamp = { key = "lights", index = 1, removes = true }
      document:change("erase", { lamp })
      document:save("a.lvl")
    ]]
    assert.equal("fsync unsaved, fsync journal, fsync tmp, rename tmp, fsync work, unlink journal", calls)
  end)

  it("is not waited for by a picture", function()
    local calls = disk_calls 'require("luar").scene():render{ size = { 4, 4 } }:save("a.png")'
    assert.equal("rename tmp", calls)
  end)
end)
