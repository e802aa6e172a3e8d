local assert = require "luassert"
local pages = require "spec.manual.pages"
local pictures = require "scripts.manual.pictures"
local shell = require "spec.support.shell"

local SCREENSHOTS = { editor = true, ui = true }
local MOST_BYTES = 250000

describe("the gallery", function()
  it("draws every example scene", function()
    local drawn = {}
    for _, picture in pairs(pictures) do drawn[picture.file or "the tutorial"] = true end
    for file in shell.output("ls scenes/*.lua"):gmatch("[^\n]+") do
      assert(drawn[file], file .. " is not in scripts/manual/pictures.lua")
    end
  end)

  it("shows each file's picture, as a link to that file", function()
    for name, picture in pairs(pictures) do
      local link = picture.file and ("(images/%s.jpg)](../%s)"):format(name, picture.file)
      assert(not link or pages.text["docs/gallery.md"]:find(link, 1, true), name .. " is not in the gallery")
    end
  end)

  it("keeps only small pictures that a page shows, and can redraw all but screenshots", function()
    local shown = pages.files_linked_from(table.unpack(pages.paths))
    for file in shell.output("ls docs/images/*"):gmatch("[^\n]+") do
      local name = file:match("([^/]*)%.jpg$")
      assert(shown[file], "no page shows " .. file)
      assert(pictures[name] or SCREENSHOTS[name], "make gallery does not draw " .. file)
      assert(#shell.read(file) <= MOST_BYTES, file .. " is too large")
    end
  end)

  it("draws the pictures that it is asked for", function()
    local folder <close> = shell.folder()
    local command = "cd %s && %s run scripts/manual/gallery.lua %s raycaster tutorial-1"
    local result = folder:run(command:format(shell.quote(shell.root), shell.luar, shell.quote(folder.path)))
    assert.are.equal("", result.err)
    assert.are.equal("oranges.lua raycaster.png tutorial-1.png", folder:list())
  end)
end)
