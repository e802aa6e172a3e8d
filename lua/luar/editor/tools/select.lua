--- Picks a thing, whose properties the panel then shows.

---@type luar.editor.Tool
return {
  hint = "Click a block, a lamp or the pool, and drag it",
  picks = true,
  build = function(draft, at) draft.selection = at.thing or false end,
}
