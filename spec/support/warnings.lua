--- Calls a function, and gives the list of its warnings and then its result.
return function(action, ...)
  local warnings, plain_warn = {}, _G.warn
  _G.warn = function(text) warnings[#warnings + 1] = text end
  local finished, result = pcall(action, ...)
  _G.warn = plain_warn
  if not finished then error(result, 0) end
  return warnings, result
end
