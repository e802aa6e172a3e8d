--- Contours for specs, and what they fill, worked out without luar.
local outlines = {}

function outlines.rectangle(left, bottom, right, top)
  return { { left, bottom }, { right, bottom }, { right, top }, { left, top } }
end

--- Contours within 1 of the origin that cross freely. With an odd seed their points are on a coarse grid, so
--- that edges overlap and meet at corners. Leaves math.random seeded.
function outlines.random(seed)
  math.randomseed(seed)
  local function number() return seed % 2 == 1 and math.random(-3, 3) / 3 or 2 * math.random() - 1 end
  local contours = { { { -1, -1 }, { 1, -1 }, { 0.1, 0.9 } } }
  for i = 2, math.random(2, 4) do
    contours[i] = {}
    for j = 1, math.random(3, 7) do contours[i][j] = { number(), number() } end
  end
  return contours
end

local function each_edge(contours, visit)
  for _, contour in ipairs(contours) do
    for i, from in ipairs(contour) do visit(from, contour[i % #contour + 1]) end
  end
end

function outlines.edges(contours)
  local edges = {}
  each_edge(contours, function(a, b) table.insert(edges, { a, b }) end)
  return edges
end

--- By the sum of the angles that the edges subtend.
function outlines.fills(contours, rule, x, y)
  local angle = 0
  each_edge(contours, function(a, b)
    local ax, ay, bx, by = a[1] - x, a[2] - y, b[1] - x, b[2] - y
    angle = angle + math.atan(ax * by - ay * bx, ax * bx + ay * by)
  end)
  local winding = math.floor(angle / (2 * math.pi) + 0.5)
  return (rule == "evenodd" and winding % 2 or winding) ~= 0
end

local function along(a, b, t) return { a[1] + t * (b[1] - a[1]), a[2] + t * (b[2] - a[2]) } end

local function nearest(a, b, x, y)
  local dx, dy = b[1] - a[1], b[2] - a[2]
  return math.max(0, math.min(1, ((x - a[1]) * dx + (y - a[2]) * dy) / math.max(dx * dx + dy * dy, 1e-300)))
end

local function distance(p, x, y) return math.sqrt((p[1] - x) ^ 2 + (p[2] - y) ^ 2) end

--- The pieces of the edges that have the inside on just one side, by the even-odd rule.
function outlines.boundary(contours)
  local pieces = {}
  each_edge(contours, function(a, b)
    local cuts = {}
    each_edge(contours, function(p)
      local t = nearest(a, b, p[1], p[2])
      if distance(along(a, b, t), p[1], p[2]) < 1e-9 then table.insert(cuts, t) end
    end)
    table.sort(cuts)
    for i = 2, #cuts do
      local x, y = table.unpack(along(a, b, cuts[i - 1] + 0.377 * (cuts[i] - cuts[i - 1])))
      local dx, dy = 1e-8 * (a[2] - b[2]), 1e-8 * (b[1] - a[1])
      local is_left_filled = outlines.fills(contours, "evenodd", x + dx, y + dy)
      if cuts[i] > cuts[i - 1] and is_left_filled ~= outlines.fills(contours, "evenodd", x - dx, y - dy) then
        table.insert(pieces, { along(a, b, cuts[i - 1]), along(a, b, cuts[i]) })
      end
    end
  end)
  return pieces
end

--- From the nearest of some edges or pieces, and from the nearest of their ends.
function outlines.distances(pieces, x, y)
  local from_edge, from_corner = math.huge, math.huge
  for _, piece in ipairs(pieces) do
    local a, b = piece[1], piece[2]
    from_edge = math.min(from_edge, distance(along(a, b, nearest(a, b, x, y)), x, y))
    from_corner = math.min(from_corner, distance(a, x, y), distance(b, x, y))
  end
  return from_edge, from_corner
end

return outlines
