--- One line of a script, to show to its author.
local LONGEST_LINE, LARGEST_FILE = 200, 1 << 22

---@param path string
---@param number integer
---@return string? line trimmed, and nil if it is blank or cannot be read
return function(path, number)
  local file <close> = io.open(path, "rb")
  for line in (file and file:read(LARGEST_FILE) or ""):gmatch("([^\n]*)\n?") do
    number = number - 1
    if number == 0 then return line:sub(1, LONGEST_LINE):gsub("\t", " "):match("^%s*(.*%S)") end
  end
end
