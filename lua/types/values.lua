---@meta

--- Linear light as a vector or one grey, or sRGB as "#rrggbb" or a name of CSS.
---@alias luar.Color luar.Vector|number|string

--- `a * b` applies `b` first, and `t * v` moves a point.
---@class luar.Transform
---@operator mul(luar.Transform): luar.Transform
---@operator mul(luar.Vector): luar.Vec3
---@field inverse fun(self: luar.Transform): luar.Transform
---@field direction fun(self: luar.Transform, v: luar.Vector): luar.Vec3 turns and scales, but does not shift

---@class luar.Transforms
---@field identity fun(): luar.Transform
---@field translate fun(x: number|luar.Vector, y?: number, z?: number): luar.Transform
---@field rotate fun(degrees: number, axis: luar.Vector): luar.Transform
---@field scale fun(x: number|luar.Vector, y?: number, z?: number): luar.Transform
---@field frame fun(fields: table<"x"|"y"|"z"|"origin", luar.Vector>): luar.Transform

---@class luar.Image
---@field width integer
---@field height integer
local Image = {}

--- Linear, and not premultiplied. (0, 0) is the top left.
---@param x integer
---@param y integer
---@return number red, number green, number blue, number alpha
function Image:get(x, y) end

--- Filtered. u runs from 0 at the left to 1 at the right, and v from 0 at the bottom.
---@param u number
---@param v number
---@return luar.Vec3 color, number alpha
function Image:sample(u, v) end

--- A new image of the same size. The function is compiled, and may return an alpha after its colour.
---@param fn fun(color: luar.Vec3, pixel: luar.Pixel): luar.Color, number?
---@return luar.Image
function Image:filter(fn) end

--- A new image with labels on it.
---@param label luar.Label
---@param ... luar.Label
---@return luar.Image
function Image:text(label, ...) end

--- Every pixel as four native floats, top row first.
---@return string
function Image:pixels() end

---@class luar.ImageSaveOptions
---@field tone_map? "none"|"filmic"|"raw"
---@field exposure? number
---@field threads? integer
---@field isa? string
---@field layers? table<string, luar.Image> for an EXR file, further images of the same size

--- Writes the whole file, or raises and leaves it as it was. The extension picks the format.
---@param path string
---@param options? luar.ImageSaveOptions
---@return true
function Image:save(path, options) end

--- What a filter is told of the pixel that it colours.
---@class luar.Pixel
---@field x integer
---@field y integer
---@field alpha number
---@field uv luar.TexturePoint

---@alias luar.ArrayType "float"|"double"|"uint32"|"uint8"

--- Packed numbers, which never change. They are read as a list's are.
---@class luar.Array
---@field [integer] number
---@operator len: integer

---@alias luar.Numbers number[]|luar.Array
