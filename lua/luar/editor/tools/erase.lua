--- Takes away a block, a lamp, a spout or the pool.

---@type luar.editor.Tool
return {
  hint = "Click what is to go",
  picks = true,
  build = function(draft, at)
    if at.thing then draft:remove(at.thing) end
  end,
}
