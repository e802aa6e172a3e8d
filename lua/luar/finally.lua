--- Returns a value that calls the function when it is closed: `local _ <close> = finally(tidy_up)`.
---@param action function
---@return table
return function(action)
  return setmetatable({}, { __close = function() action() end })
end
