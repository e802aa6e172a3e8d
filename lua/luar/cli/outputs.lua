--- The names of the files that `luar render` writes.
local files = require "luar.files"
local sources = require "luar.sources"

local outputs = {}

---@param file string the scene's
---@param extension? string
---@return string
function outputs.default(file, extension)
  return files.name_of(file):gsub("(.)%.[^.]*$", "%1") .. (extension or ".png")
end

---@param output string
---@param pass string
---@return string
function outputs.of_pass(output, pass)
  return (output:gsub("%.[^.]*$", "." .. pass .. "%0"))
end

---@param path string
function outputs.refuse_input(path)
  error(("the scene reads %s, so name another file with -o"):format(path), 0)
end

local function input_at_risk(inputs, output, passes)
  if sources.include(inputs, output) then return output end
  for _, pass in ipairs(passes) do
    if sources.include(inputs, outputs.of_pass(output, pass)) then return outputs.of_pass(output, pass) end
  end
end

--- cow.obj often has a texture called cow.png, which its picture must not replace.
---@param inputs luar.Stamps
---@param output string
---@param passes string[]
---@param is_default boolean whether another name may be chosen
---@return string output
function outputs.spare_inputs(inputs, output, passes, is_default)
  local input = input_at_risk(inputs, output, passes)
  if not input then return output end
  if not is_default then outputs.refuse_input(input) end
  output = outputs.spare_inputs(inputs, outputs.of_pass(output, "render"), passes, false)
  warn(("the scene reads %s, so the picture goes to %s"):format(input, output))
  return output
end

return outputs
