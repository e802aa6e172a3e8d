---@meta

--- An immutable value: methods give a new shape.
---@class luar.Shape
---@operator bor(luar.Shape): luar.Shape
---@operator band(luar.Shape): luar.Shape
---@operator sub(luar.Shape): luar.Shape
---@operator bnot: luar.Shape
local Shape = {}

---@param x number|luar.Vector
---@param y? number
---@param z? number
---@return luar.Shape
function Shape:translate(x, y, z) end

---@param degrees number anticlockwise, seen from the tip of the axis
---@param axis luar.Vector
---@return luar.Shape
function Shape:rotate(degrees, axis) end

---@param x number|luar.Vector
---@param y? number
---@param z? number
---@return luar.Shape
function Shape:scale(x, y, z) end

---@param transform luar.Transform
---@return luar.Shape
function Shape:transform(transform) end

--- Replaces every material in the shape.
---@param material luar.Material
---@return luar.Shape
function Shape:with(material) end

---@class luar.VisibilityFields
---@field [string] luar.NoSuchField
---@field camera? boolean
---@field shadow? boolean
---@field reflection? boolean

--- Hides it from each kind of ray that is false.
---@param fields luar.VisibilityFields
---@return luar.Shape
function Shape:visibility(fields) end

--- The part of the surface that is inside every clipper.
---@param ... luar.Shape
---@return luar.Shape
function Shape:clip(...) end

---@return luar.Vec3 min, luar.Vec3 max
function Shape:bounds() end

---@param point luar.Vector
---@return boolean
function Shape:contains(point) end

--- From the surface of a solid, and negative inside. It is never too large.
---@param point luar.Vector
---@return number
function Shape:distance(point) end

--- Those of its meshes, counting a shared mesh each time.
---@return integer
function Shape:triangle_count() end

---@class luar.SaveReport
---@field triangles integer
---@field vertices integer
---@field tolerance number that was used

--- Writes the solid as a closed mesh.
---@param path string ending in .stl, .obj, .ply or .glb
---@param options? luar.SaveOptions
---@return luar.SaveReport
function Shape:save(path, options) end

--- No value has this type, so the type checker reports a misspelt field of a constructor.
---@class luar.NoSuchField

---@class luar.ShapeFields
---@field [string] luar.NoSuchField
---@field material? luar.Material

---@class luar.SphereFields: luar.ShapeFields
---@field center? luar.Vector
---@field radius? number

---@class luar.BoxFields: luar.ShapeFields
---@field center? luar.Vector
---@field size? luar.Vector|number full widths
---@field min? luar.Vector with `max`, in place of `center` and `size`
---@field max? luar.Vector
---@field round? number the radius of the edges

---@class luar.PlaneFields: luar.ShapeFields
---@field point? luar.Vector
---@field normal? luar.Vector

---@class luar.QuadFields: luar.ShapeFields
---@field corner? luar.Vector
---@field u? luar.Vector
---@field v? luar.Vector

---@class luar.CylinderFields: luar.ShapeFields
---@field from? luar.Vector
---@field to? luar.Vector
---@field radius? number
---@field open? boolean leaves out the caps
---@field round? number the radius of the edges

---@class luar.ConeFields: luar.CylinderFields
---@field top_radius? number

---@class luar.TorusFields: luar.ShapeFields
---@field center? luar.Vector
---@field major? number
---@field minor? number

---@class luar.QuadricFields: luar.ShapeFields
---@field xx? number
---@field yy? number
---@field zz? number
---@field xy? number
---@field xz? number
---@field yz? number
---@field x? number
---@field y? number
---@field z? number
---@field c? number

---@class luar.LatheFields: luar.ShapeFields
---@field profile number[][] points {radius, y}

---@class luar.ExtrudeFields: luar.ShapeFields
---@field outline number[][]|number[][][]|string points {x, y}, a list of such contours, or SVG path data
---@field depth? number along z, from 0; 1 by default
---@field bevel? number how far it cuts inwards at each end; at most half the depth
---@field fill_rule? "evenodd"|"nonzero" "evenodd" by default
---@field smooth? number corners that turn by fewer degrees are shaded as curves

---@class luar.TextFields: luar.ShapeFields
---@field text string UTF-8, of any number of lines
---@field size? number the em; 1 by default
---@field depth? number along z, from 0; a fifth of the size by default
---@field bevel? number how far it cuts inwards at each end; at most half the depth
---@field font? string the path of a TrueType or OpenType file
---@field align? "left"|"center"|"right" which part of each line is at x = 0

---@class luar.MeshFields: luar.ShapeFields
---@field positions luar.Numbers|luar.Vector[]
---@field indices? luar.Numbers|integer[][] from 1 in a list, and from 0 in an array
---@field normals? luar.Numbers|luar.Vector[]
---@field smooth? number makes normals, and keeps edges that bend by more degrees than this
---@field uvs? luar.Numbers
---@field colors? luar.Numbers|luar.Color[]

--- Those that the node's mesh, spheres or tubes take.
---@class luar.UpdateFields
---@field [string] luar.NoSuchField
---@field positions? luar.Numbers|luar.Vector[]
---@field normals? luar.Numbers|luar.Vector[]
---@field centers? luar.Numbers|luar.Vector[]
---@field points? luar.Numbers|luar.Vector[]
---@field radius? number
---@field radii? luar.Numbers
---@field colors? luar.Numbers|luar.Color[]

---@class luar.SpheresFields: luar.ShapeFields
---@field centers luar.Numbers|luar.Vector[]
---@field radius? number
---@field radii? luar.Numbers
---@field colors? luar.Numbers|luar.Color[]

---@class luar.AnyTubeFields: luar.ShapeFields
---@field points number[]|luar.Vector[]|luar.Array
---@field radius? number
---@field radii? number[]|luar.Array for each point, or for each tube
---@field colors? number[]|luar.Color[]|luar.Array for each point, or for each tube
---@field smooth? boolean follows a spline through the points

---@class luar.TubeFields: luar.AnyTubeFields
---@field closed? boolean joins the last point to the first

---@class luar.TubesFields: luar.AnyTubeFields
---@field counts integer|integer[]|luar.Array each tube's number of points

---@class luar.HeightfieldFields: luar.ShapeFields
---@field height (fun(x: number, z: number): number)|luar.Image|number[]|luar.Array
---@field size? number|number[] along x and z
---@field resolution? integer|integer[] samples along x and z
---@field scale? number multiplies the heights
---@field base? number the y of the underside

---@class luar.SdfFields: luar.ShapeFields
---@field distance fun(p: luar.Vec3, time: number): number, ...
---@field bounds luar.Vector[] the least and the greatest corner

---@class luar.BlendFields: luar.ShapeFields
---@field [integer] luar.Shape
---@field cut? luar.Shape|luar.Shape[]
---@field radius number of the fillets

---@class luar.GroupFields: luar.ShapeFields
---@field [integer] luar.Shape
---@field name? string what `luar view` calls it

--- One level of a shape, for the viewer.
---@class luar.ShapeDescription
---@field kind string
---@field material? luar.Material
---@field inner? luar.Shape of a wrapper
---@field transform? luar.Transform of a moved shape
---@field members? luar.Shape[] of a group or a boolean
---@field name? string of a group
