--- Lines of cells as a Markdown table, padded so that it reads well in a terminal too.

local function length(cell)
  return utf8.len(cell) or #cell
end

local function is_figure(cell)
  return cell:find("^[%d.]*%%?$") or cell:find("^[%d.]+×$")
end

---@param lines string[][] the first is the heading
---@return string
return function(lines)
  local padded, rule = {}, {}
  for column = 1, #lines[1] do
    local width, figures = 3, true
    for i, line in ipairs(lines) do
      width = math.max(width, length(line[column]))
      figures = figures and (i == 1 or is_figure(line[column]))
    end
    for i, line in ipairs(lines) do
      local cell = line[column]
      local gap = (" "):rep(width - length(cell))
      padded[i] = ("%s %s |"):format(padded[i] or "|", figures and gap .. cell or cell .. gap)
    end
    rule[column] = ("-"):rep(width - 1) .. (figures and ":" or "-")
  end
  table.insert(padded, 2, "| " .. table.concat(rule, " | ") .. " |")
  return table.concat(padded, "\n")
end
