--- Textbook optics and radiometry, in double precision. Angles are in radians.
local physics = {}

--- Nothing where all light is reflected.
function physics.snell(angle, from_index, to_index)
  local sine = math.sin(angle) * from_index / to_index
  return sine < 1 and math.asin(sine) or nil
end

--- Fresnel's sine and tangent laws, for unpolarised light.
function physics.fresnel(angle, from_index, to_index)
  if angle == 0 then return ((from_index - to_index) / (from_index + to_index)) ^ 2 end
  local bent = physics.snell(angle, from_index, to_index)
  if not bent then return 1 end
  local less, more = angle - bent, angle + bent
  return ((math.sin(less) / math.sin(more)) ^ 2 + (math.tan(less) / math.tan(more)) ^ 2) / 2
end

--- What a clear slab in air lets through, with all the bounces between its faces.
function physics.slab(angle, index)
  local once = physics.fresnel(angle, 1, index)
  return (1 - once) / (1 + once)
end

--- The midpoint rule.
function physics.integral(f, from, to)
  local steps, sum = 400, 0
  for i = 0.5, steps do sum = sum + f(from + (to - from) * i / steps) end
  return sum * (to - from) / steps
end

--- The mean of f(angle) over a hemisphere, weighted by the cosine.
function physics.diffuse_mean(f)
  return physics.integral(function(angle) return f(angle) * math.sin(2 * angle) end, 0, math.pi / 2)
end

--- The share of a level patch's view that a square fills, which is centred above it.
function physics.view_of_square(side, height)
  local slope = side / 2 / math.sqrt(height ^ 2 + side ^ 2 / 4)
  return 4 / math.pi * slope * math.atan(slope)
end

--- The same for a disc; and for a sphere, if `height` is that of the circle where it is tangent to the view.
function physics.view_of_disc(radius, height)
  return radius ^ 2 / (radius ^ 2 + height ^ 2)
end

return physics
