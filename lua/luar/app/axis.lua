--- Pairs of keys that pull opposite ways. Each function gives -1, 0 or 1.
local axis = {}

---@type fun(app: luar.App, less: string, more: string): integer
function axis.of_keys(app, less, more)
  return (app:is_down(more) and 1 or 0) - (app:is_down(less) and 1 or 0)
end

---@type fun(app: luar.App, less: string, more: string): integer
function axis.of_scancodes(app, less, more)
  return (app:is_scancode_down(more) and 1 or 0) - (app:is_scancode_down(less) and 1 or 0)
end

--- In with + and out with -, wherever the keyboard has them.
---@param app luar.App
---@return integer
function axis.of_zoom(app)
  return (app:is_down("=", "+", "kp+") and 1 or 0) - (app:is_down("-", "kp-") and 1 or 0)
end

return axis
