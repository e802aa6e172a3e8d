--- How clear water treats light.
local vec3 = require "luar.vec3"

return {
  IOR = 1.333,
  ABSORBED_AT_DEPTH = vec3(0.75, 0.17, 0.11), -- on the way down to a pool's bed; red goes first
}
