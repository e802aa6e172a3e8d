--- The scenes by name, with their names in order.

---@class bench.Case
---@field name string
---@field count integer the usual number of whatever it has many of
---@field fill fun(scene: luar.Scene, count: integer) adds to a floor, within 5 units of the origin
---@field povray? string the same, given Count, Chance and Spot
---@field at_night? boolean there is no sun
---@field prepare? fun(count: integer) writes the files that it reads

local cases = { names = {} }
for _, topic in ipairs{ "booleans", "curves", "instances", "shading" } do
  for _, case in ipairs(require("scaling." .. topic)) do
    cases[case.name] = case
    table.insert(cases.names, case.name)
  end
end
return cases
