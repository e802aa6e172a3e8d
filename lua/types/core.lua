---@meta luar.core
--- The C module, for editors and the type checker. Scripts use it through `require "luar"`.

---@class luar.core
---@field version string
---@field limits table<string, integer> image_side, image_pixels, depth, default_depth, samples and others
---@field srgb table<"slope"|"linear_knee"|"encoded_knee"|"offset"|"scale"|"gamma", number>
---@field read table<string, luar.Reader>
---@field transform luar.Transforms
---@field array fun(type: luar.ArrayType, bytes: string): luar.Array
---@field light luar.Lights
---@field sphere fun(fields?: luar.SphereFields): luar.Shape
---@field box fun(fields?: luar.BoxFields): luar.Shape
---@field plane fun(fields?: luar.PlaneFields): luar.Shape
---@field quad fun(fields?: luar.QuadFields): luar.Shape
---@field cylinder fun(fields?: luar.CylinderFields): luar.Shape
---@field cone fun(fields?: luar.ConeFields): luar.Shape
---@field torus fun(fields?: luar.TorusFields): luar.Shape
---@field quadric fun(fields: luar.QuadricFields): luar.Shape
---@field lathe fun(fields: luar.LatheFields): luar.Shape
---@field extrude fun(fields: luar.ExtrudeFields): luar.Shape
---@field text fun(fields: luar.TextFields, ...): any a shape, or letters, each followed by its x and y
---@field mesh fun(fields: luar.MeshFields): luar.Shape
---@field spheres fun(fields: luar.SpheresFields): luar.Shape
---@field sdf fun(fields: luar.SdfFields): luar.Shape
---@field group fun(members: luar.GroupFields): luar.Shape
---@field blend fun(parts: luar.BlendFields): luar.Shape
---@field distance fun(shape: luar.Shape, point: luar.Vector): number
---@field distance_field fun(shape: luar.Shape): userdata what a tape measures
---@field field_clock { time: number } what distance functions get
---@field face_count fun(shape: luar.Shape): integer
---@field describe_shape fun(shape: luar.Shape): luar.ShapeDescription
---@field describe_material fun(material: luar.Material): string, luar.Vec3? its kind, and a constant colour
---@field record_origins fun(is_on: boolean): table by shape, material or world
---@field material fun(model: table, fields: table): luar.Material
---@field volume fun(fields: table): userdata
---@field mix_materials fun(a: luar.Material, b: luar.Material, fields: table): luar.Material
---@field material_constructor fun(what: string, defaults: luar.Material, ...: string): function
---@field fluid fun(settings: table): luar.FluidField
---@field water fun(): luar.WaterField
---@field world fun(scene?: luar.Scene): luar.World
---@field render fun(world: luar.World, job: table, viewport: table, lighting: table): luar.Image, table
---@field program fun(refresh: fun(program: luar.Program, pass?: table)): luar.Program
---@field set_program_maker fun(new: function)
---@field copy_list fun(list: any[], length: integer): table
---@field reads_differ fun(reads: any[], length: integer): boolean
---@field pack_array fun(array: table|luar.Array): luar.PackedArray?
---@field cast table<"new_rays"|"new_bitmap"|"aim"|"trace"|"paint", function>
---@field tape table the sizes and operations of src/tape/code.h
---@field noise table<string, function>
---@field decode_images fun(requests: table[]): (luar.Image|string)[]
---@field image_of_pixels fun(fields: table): luar.Image
---@field is_image_opaque fun(image: luar.Image): boolean
---@field image_as_data fun(image: luar.Image): luar.Image as if it had been read with `linear`
---@field image_methods table<string, function>
---@field shape_methods table<string, function>
---@field mesh_solid fun(world: luar.World, options: table): luar.SolidMesh?, string?
---@field find_unmeshable fun(shape: luar.Shape): "open"|"endless"|nil, string? and the part at fault
---@field name_scenery fun(shape: luar.Shape): string?
---@field sky_survey fun(): userdata an empty one
---@field stamp fun(image: luar.Image, stamps: table[]): luar.Image
---@field contour fun(image: luar.Image): number[] lines round what it covers, as u0, v0, u1, v1
---@field learning fun(): { forget: fun(self) } an empty one
---@field bloom fun(picture: luar.Image, options: table, into?: luar.Image): luar.Image
---@field grid fun(fields: luar.GridFields): luar.Grid
---@field read_npy fun(path: string, bounds?: luar.Bounds): luar.Grid
---@field tube fun(fields: luar.TubeFields): luar.Shape
---@field tubes fun(fields: luar.TubesFields): luar.Shape
---@field heightfield fun(fields: luar.HeightfieldFields): luar.Shape
---@field isosurface fun(fields: luar.IsosurfaceFields): luar.Shape
---@field atmosphere fun(haze: number): userdata
---@field draw_daylight fun(atmosphere: userdata, elevation: number): luar.Image, luar.Vec3, luar.Vec3
---@field grid_methods table<string, function>
---@field check_denoiser fun()
---@field denoise fun(picture: luar.Image, albedo: luar.Image, normal: luar.Image, effort: table)
---@field denoise_fast fun(picture: luar.Image, guide?: luar.Image, normal?: luar.Image, moments?: luar.Image,
---  options: table, into?: luar.Image): luar.Image
---@field save_image fun(image: luar.Image, path: string, options: table): true
---@field compare_images fun(a: luar.Image, b: luar.Image, tolerance: number): luar.Comparison
---@field can_encode_tiles fun(path: string): boolean whether it names an 8-bit format
---@field write_shard fun(path: string, layers: table<integer, userdata>, recipe: string)
---@field read_shard fun(path: string): table
---@field join_shards fun(paths: string[], layer: table): luar.Image
---@field file_checksum fun(path: string): integer
---@field check_image_path fun(path: string)
---@field check_output_path fun(path: string)
---@field run_program fun(words: string[], folder: string, keep_going: fun(): boolean): integer?, string
---@field divert_output fun(): integer
---@field restore_output fun(saved: integer)
---@field motion_between fun(from: luar.Shape|luar.Light, to: luar.Shape|luar.Light): luar.Transform?
---@field update_shape fun(values: luar.UpdateFields, item: luar.Shape|luar.Light): luar.Shape
---@field as_next_version fun(shape: luar.Shape, earlier?: luar.Shape): luar.Shape
---@field deformation_between fun(from: any, to: any, past: any): luar.Shape?, luar.Vec3, luar.Vec3, string?
---@field interpolate_versions fun(a: luar.Shape, b: luar.Shape, share: number, jumps?: string): luar.Shape
---@field motion_root fun(motion: luar.Transform, halvings: integer): luar.Transform?
---@field motion_power fun(motion: luar.Transform, times: integer): luar.Transform
---@field read_nff fun(path: string): luar.Shape, table[], luar.Vec3, table? shapes, lights, background, view
---@field read_obj fun(path: string): luar.Shape, string[], string[] with part names and libraries
---@field read_ply fun(path: string): luar.Shape, string? with the name of its texture
---@field read_3mf fun(path: string): table<integer, luar.Shape>, table[], luar.Map[] meshes and placements
---@field read_vox_solids fun(path: string): table[], table[], table[] after the palette and the placements
---@field read_vox_boxes fun(path: string): table[], table[], table[]
---@field read_stl fun(path: string): luar.Shape
---@field read_points fun(path: string, sx: number, sy: number, sz: number, ...: string): luar.Shape
---@field parse_json fun(text: string): table?, string?, integer? or the cause, and its line
---@field decode_base64 fun(text: string): string?, string?
---@field decode_meshopt fun(bytes: string, count: integer, stride: integer, ...: string): string?, string?
---@field decode_draco fun(streams: string[]): string?, string?
---@field gltf_mesh fun(primitive: table): luar.Shape|false|nil, boolean|string
---@field gltf_make_solid fun(mesh: luar.Shape): boolean
---@field gltf_transform fun(matrix: number[]): luar.Transform?
---@field gltf_numbers fun(view: luar.gltf.View): number[]?, string?
---@field gltf_apply_sparse fun(base: luar.gltf.View, indices: luar.gltf.View, values: luar.gltf.View): any
---@field import fun(path: string, note: function): table[], table[], table[], table[], table[], table[]
---@field can_import fun(extension: string): boolean, string? with the reason if Assimp cannot be loaded
---@field dress fun(model: luar.Shape, materials: (luar.Material|false)[], one_sided?: boolean): luar.Shape[]
---@field flat_part fun(model: luar.Shape, part: integer): luar.Vec3?, luar.Vec3, number point, normal, area
---@field smooth_model fun(model: luar.Shape, degrees: number) in place
---@field uv_lengths fun(model: luar.Shape): number[]?
---@field read_text fun(path: string): string
---@field parse_ini fun(text: string, name: string): table[] each with its line, section, key and value
---@field write_file fun(path: string, bytes: string, durably?: boolean)
---@field copy_file fun(from: string, to: string)
---@field find_entry fun(folder: string, name: string): string?, boolean? its path, and whether it is a file
---@field list_folder fun(path: string): string[]
---@field collider fun(blocks: luar.level.Block[]): luar.Collider
---@field make_folder fun(path: string, is_shared?: boolean): boolean?, string?
---@field lock_file fun(file: file*): boolean
---@field sync fun(path: string): boolean?, string?
---@field clock fun(): number seconds on a steady clock
---@field isas fun(): string[] the instruction sets that this processor runs
---@field resolve fun(path: string, what: string): string
---@field real_path fun(path: string): string?, string?
---@field program_path fun(): string?, string?
---@field refuse_reading fun(path: string): string? the reason
---@field try fun(fn: function, ...: any): boolean, ...: any as pcall, but it catches no stop
---@field read_root fun(): string?
---@field is_called_by_host fun(): boolean
---@field reserve_for_host fun(fn: function, refusal: string, method?: string): function
---@field swap_folder fun(folder?: string): string?
---@field public public fun(implementation: function): function
---@field users_line fun(): string
---@field raise_wrong_value fun(what: string, name: string, expected?: string, value: any)
---@field raise_unknown_field fun(what: string, key: any, ...: string)
---@field nearest_name fun(word: string, ...: string): string?
---@field edit_distance fun(a: string, b: string): integer
---@field set_default_threads fun(options: { threads: integer? })
---@field set_library_source fun(prefix: string)
---@field vector_constructor fun(general: function, metatable: table): luar.VectorMaker
---@field same_type fun(a: any, b: any): boolean
local core = {}

--- Takes three numbers, one number for all three, any `{x, y, z}` table, or nothing for zero.
---@alias luar.VectorMaker fun(x?: number|luar.Vector, y?: number, z?: number): luar.Vec3

--- As src/formats/images/comparison.h describes.
---@alias luar.Comparison { strays: integer, worst: number, x: integer, y: integer, difference: luar.Image }

---@class luar.Program
---@field refresh fun(self: luar.Program)
---@field load fun(self: luar.Program, code: string, constants: string, outputs: string, resources: table)
---@field run fun(self: luar.Program, count: integer, inputs: string[], options: table): ...: string

--- Sweeps an upright cylinder, as src/sim/collider.h describes. Each gives a normal if a solid is touched.
---@class luar.Collider
---@field sweep fun(self: any, feet: luar.Vec3, radius: number, height: number, move: luar.Vec3): number, any
---@field overlap fun(self: any, feet: luar.Vec3, radius: number, height: number): number, luar.Vec3?

---@class luar.World
local World = {}

---@return integer slot
function World:add(shape) end

---@return integer
function World:count() end

--- See luar_world_pin.
function World:pin() end

---@param slot integer
---@param shape luar.Shape|false
function World:set(slot, shape) end

---@param slot integer
---@return luar.Shape|false
function World:get(slot) end

---@param max? number
---@param ignored? integer[] slots
---@return integer? slot, number distance, luar.Vec3 position, luar.Vec3 normal, integer? element
function World:raycast(origin, direction, max, ignored) end

--- Gives the distances, positions, normals, objects and elements.
---@return luar.Array, luar.Array, luar.Array, luar.Array, luar.Array
function World:raycast_many(origins, directions, max, ignored) end

--- `min` and `max` bound what is finite, if anything is.
---@return { has_emitters: boolean, has_mirrors: boolean, min: luar.Vec3?, max: luar.Vec3? }
function World:prepare(focus, reach, effort) end

return core
