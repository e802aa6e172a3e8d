--- Lines of cells as a Markdown table, padded so that it reads well in a terminal too.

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
      width, figures = math.max(width, utf8.len(line[column])), figures and (i == 1 or is_figure(line[column]))
    end
    for i, line in ipairs(lines) do
      local gap = (" "):rep(width - utf8.len(line[column]))
      padded[i] = (padded[i] or "|") .. " " .. (figures and gap .. line[column] or line[column] .. gap) .. " |"
    end
    rule[column] = ("-"):rep(width - 1) .. (figures and ":" or "-")
  end
  table.insert(padded, 2, "| " .. table.concat(rule, " | ") .. " |")
  return table.concat(padded, "\n")
end
