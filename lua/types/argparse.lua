---@meta argparse

---@type fun(name: string, description: string): any
local argparse = ...

return argparse
