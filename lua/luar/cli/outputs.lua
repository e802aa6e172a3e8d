--- The names of the files that commands write.
local core = require "luar.core"
local files = require "luar.files"

local outputs = {}

---@param file string the scene's
---@param extension? string
---@return string
function outputs.default(file, extension)
  return files.name_of(file):gsub("(.)%.[^.]*$", "%1") .. (extension or ".png")
end

--- The passes that go beside the picture.
---@param arguments { passes: string[]?, layers: boolean? }
---@return string[]
function outputs.pass_files(arguments)
  return not arguments.layers and arguments.passes or {}
end

--- Why `--layers` cannot be honoured, if it is given.
---@param arguments { output: string?, layers: boolean? }
---@param lacks_passes? boolean
---@return string?
function outputs.find_layers_fault(arguments, lacks_passes)
  if not arguments.layers then return nil end
  if lacks_passes then return "--layers needs --passes, as in --passes depth,normal" end
  if files.extension_of(arguments.output or "") ~= "exr" then return "--layers needs -o with an .exr file" end
end

--- A picture's file, and then those of its passes.
---@param output string
---@param passes string[]
---@return string[]
function outputs.with_passes(output, passes)
  local paths = { output }
  for i, pass in ipairs(passes) do paths[i + 1] = files.with_suffix(output, pass) end
  return paths
end

--- Raises an error if the output is one of the command's own files, under any name.
---@param output string
---@param given string[]
function outputs.check_not_given(output, given)
  local stamp = core.file_stamp(output)
  for _, path in ipairs(stamp ~= "" and given or {}) do
    if core.file_stamp(path) == stamp then
      error(("%s is one of the files to merge, so name another with -o"):format(output), 0)
    end
  end
end

--- cow.obj often has a texture called cow.png, so the default name of its picture becomes cow.render.png.
---@param inputs luar.Inputs
---@param output string
---@param passes string[]
---@return string output
function outputs.avoid_inputs(inputs, output, passes)
  for _, path in ipairs(outputs.with_passes(output, passes)) do
    if inputs:include(path) then
      output = files.with_suffix(output, "render")
      warn(("the scene reads %s, so the picture goes to %s"):format(path, output))
      break
    end
  end
  return output
end

return outputs
