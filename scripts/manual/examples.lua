--- Finds the Lua examples on a page of the manual.
local ENDING = "return scene\n"

--- A block whose first line is `-- NAME.lua` is that file. With `-- NAME.lua, continued`, it is the file so
--- far, with the block's lines above its last.
---@param page string Markdown
---@return { name: string, code: string }[]
return function(page)
  local examples, files = {}, {}
  for code in page:gmatch("\n```lua\n(.-\n)```") do
    local name, continued = code:match("^%-%- ([%w_/]+%.lua)([^\n]*)")
    name = name or "example.lua"
    if continued == ", continued" then code = files[name]:sub(1, -#ENDING - 1) .. code .. ENDING end
    examples[#examples + 1], files[name] = { name = name, code = code }, code
  end
  return examples
end
