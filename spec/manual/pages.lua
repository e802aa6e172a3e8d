--- Reads the manual.
local shell = require "spec.support.shell"

local pages = { paths = {}, text = {} }

for path in shell.output("ls README.md CHANGELOG.md docs/*.md"):gmatch("[^\n]+") do
  pages.paths[#pages.paths + 1], pages.text[path] = path, shell.read(path)
end

--- The file, from the project's root, and the heading that a link on a page leads to.
function pages.follow(page, link)
  local file, heading = link:match("^([^#]*)#?(.*)")
  if file == "" then return page, heading end
  return ((page:gsub("[^/]*$", "") .. file):gsub("^docs/%.%./", "")), heading
end

--- Iterates over the files and headings that a page links to or shows.
function pages.links(page)
  local next_link = pages.text[page]:gsub("```.-```", ""):gmatch("%]%(([^):]+)%)")
  return function()
    local link = next_link()
    if link then return pages.follow(page, link) end
  end
end

function pages.files_linked_from(...)
  local files = {}
  for _, page in ipairs{ ... } do
    for file in pages.links(page) do files[file] = true end
  end
  return files
end

--- Fails with all of the faults at once.
function pages.expect_none(faults)
  table.sort(faults)
  assert(#faults == 0, "\n" .. table.concat(faults, "\n"))
end

return pages
