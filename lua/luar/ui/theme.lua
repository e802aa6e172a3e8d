--- The colours of the interface, and its sizes on each kind of canvas.
local theme = {}

--- 0xRRGGBBAA, in sRGB.
theme.colors = {
  surface = 0x1c1f25ff,
  raised = 0x272b33ff, -- title bars and menus
  well = 0x111317ff, -- what can be typed in
  control = 0x333842ff,
  hover = 0x414754ff,
  pressed = 0x2a2e36ff,
  edge = 0xffffff1c,
  rule = 0x3a3f4aff,
  shadow = 0x00000078,
  veil = 0x08090c8c, -- over what a modal window shuts out
  text = 0xe7e9edff,
  dim = 0x9aa1aeff,
  faint = 0x626976ff,
  fill = 0x3b74e6ff, -- chosen things, under `bright` text
  fill_hover = 0x5187f0ff,
  fill_pressed = 0x3163c7ff,
  selection = 0x3b74e6a0,
  bright = 0xffffffff,
  accent = 0x82adffff,
  warning = 0xf2c063ff,
  error = 0xff7b72ff,
}

--- In points. Every place is a multiple of `grid_x` and `grid_y`.
---@class luar.ui.Metrics
theme.pixels = {
  grid_x = 1, grid_y = 1,
  row = 24, line = 18, bar = 28, header = 34, rule = 9,
  gap_x = 6, gap_y = 5, pad_x = 12, pad_y = 10, margin_x = 12, margin_y = 12,
  menu_pad_x = 8, menu_pad_y = 6, inset = 8, icon = 22, check = 16, number = 48,
  radius = 5, layer_radius = 9, spread = 20, rim = 0, scrollbar = 4, caret = 1, hairlines = true,
}

--- A rim is half a row of background above and below a floating layer.
---@type luar.ui.Metrics
theme.cells = {
  grid_x = 8, grid_y = 16,
  row = 16, line = 16, bar = 16, header = 32, rule = 16,
  gap_x = 8, gap_y = 0, pad_x = 16, pad_y = 0, margin_x = 16, margin_y = 16,
  menu_pad_x = 8, menu_pad_y = 0, inset = 8, icon = 24, check = 24, number = 56,
  radius = 0, layer_radius = 0, spread = 0, rim = 8, scrollbar = 8, caret = 8, hairlines = false,
}

return theme
