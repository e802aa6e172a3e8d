---@meta
--- What `require "luar.testing"` adds to busted's `assert`. Each takes a note for its message last.

---@class luassert.internal
local assertions = {}

--- The two are no further apart than the tolerance.
---@param expected luar.Color a vector, a colour, or one number for all three coordinates
---@param actual luar.Color
---@param tolerance? number 1e-6 by default
---@param note? string
function assertions.near_vector(expected, actual, tolerance, note) end

--- The ray hits something, and its nearest hit is as expected.
---@param subject luar.Scene|luar.Shape
---@param origin luar.Vector
---@param direction luar.Vector
---@param expected? luar.ExpectedHit
---@param note? string
function assertions.hits(subject, origin, direction, expected, note) end

--- The ray hits nothing.
---@param subject luar.Scene|luar.Shape
---@param origin luar.Vector
---@param direction luar.Vector
---@param note? string
function assertions.misses(subject, origin, direction, note) end

--- On failure, this writes a picture of the difference.
---@param expected string|luar.Image a reference file, or another image
---@param actual luar.Image
---@param options? luar.PictureTolerance
---@param note? string
function assertions.same_picture(expected, actual, options, note) end
