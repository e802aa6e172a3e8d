--- What an untrusted scene may use. Whatever is not named here is closed to it, so a new binding stays closed
--- until it is added. Add only what cannot write, remove or rename a file, start a program, or load native
--- code or bytecode, and what asks `luar_refuse_reading` before it opens a file. Anything else goes
--- in the list of closed names in spec/host/rights_lists_spec.lua.
---
--- Each list is a string of names. `true` stands for every name.
local allowed = {}

--- Lua's own functions that a scene gets as they are. luar.sandbox.globals adds limited forms of others.
allowed.standard = {
  _G = [[_VERSION assert collectgarbage error getmetatable ipairs next pairs pcall print rawequal rawget
    rawlen rawset select setmetatable tonumber tostring type warn xpcall]],
  coroutine = true, math = true, string = true, table = true, utf8 = true,
  io = "close flush stderr stdout type write",
  os = "clock date difftime time",
  debug = "traceback",
  package = "config",
}

--- The modules that a scene may require, and what it gets of each.
allowed.modules = {
  luar = [[version clock isas vec2 vec3 array transform color kelvin param
    sphere box plane quad cylinder cone torus quadric lathe mesh spheres sdf group water fluid
    blend extrude text
    material light camera scene image decode_image night_sky noise pattern pipeline load load_scene turntable
    sound grid load_grid load_model isosurface tube tubes heightfield daylight panorama]],
  ["luar.boxels"] = "begins format parse read shape",
  ["luar.chess"] = "START bishop board king knight moves pawn position queen rook square",
  ["luar.chess.piece"] = "around collar foot new",
  ["luar.level"] = "FLAGS block find format new parse read scene with_extension",
  ["luar.level.body"] = "EYE HEIGHT RADIUS new",
  ["luar.level.stage"] = "camera first_yaw new",
  ["luar.tictactoe"] = "best_move good_moves other outcome skills",
  ["luar.tictactoe.game"] = "new",
  ["luar.tictactoe.settings"] = "file_name read",
}

--- A scene never gets luar.core. This is what the library may use of it while it works for a scene.
allowed.core = [[version limits clock isas caught_signal is_called_by_host try
  read users_line public raise_wrong_value raise_unknown_field nearest_name edit_distance same_type
  set_library_source set_program_maker vector_constructor array image_of_pixels
  transform light sphere box plane quad cylinder cone torus quadric lathe mesh spheres sdf group face_count
  extrude text
  material material_constructor mix_materials volume water fluid collider world render cast
  motion_between motion_power motion_root update_shape as_next_version deformation_between
  interpolate_versions
  program field_clock tape noise reads_differ copy_list pack_array srgb image_methods compare_images
  can_encode_tiles decode_images is_image_opaque image_as_data bloom denoise_fast sky_survey
  resolve swap_folder real_path find_entry list_folder file_stamp file_checksum read_root refuse_reading
  read_text parse_ini read_nff read_obj read_ply read_stl read_points import can_import dress
  read_3mf read_vox_solids read_vox_boxes
  grid grid_methods read_npy isosurface tube tubes heightfield atmosphere draw_daylight
  parse_json decode_base64 decode_meshopt decode_draco
  gltf_mesh gltf_make_solid gltf_transform gltf_numbers gltf_apply_sparse
  smooth_model uv_lengths flat_part blend distance distance_field
  record_origins describe_shape describe_material contour stamp
  tty frame cells drawing font blit cells_from_frame]] -- the viewer draws while a scene is slow

--- The methods of the classes that are written in C.
allowed.methods = {
  ["luar.shape"] = [[bounds clip contains distance rotate scale transform translate triangle_count visibility
    with]],
  ["luar.light"] = "position transform",
  ["luar.transform"] = "direction inverse",
  ["luar.image"] = "filter get pixels sample text",
  ["luar.grid"] = "bounds range sample size",
  ["luar.world"] = "add count get pin prepare raycast raycast_many set",
  ["luar.program"] = "load refresh run",
  ["luar.water"] = "at close configure displace mean_height shape splash step tick_seconds",
  ["luar.fluid"] = [[add_body add_obstacle add_spout clear close count height particle shape step
    tick_seconds]],
  ["luar.collider"] = "overlap sweep",
  ["luar.rays"] = "get set size",
  ["luar.hits"] = "get set_color size",
  ["luar.bitmap"] = "bytes get image set size",
  -- Only the viewer has these.
  ["luar.window"] = true, ["luar.frame"] = true, ["luar.cells"] = true, ["luar.drawing"] = true,
  ["luar.font"] = true,
}

--- Gives a test of whether a name is in one of these lists.
---@param list? string|true
---@return fun(name: string): boolean
function allowed.test(list)
  local names = {}
  for name in (type(list) == "string" and list or ""):gmatch("%S+") do names[name] = true end
  return function(name) return list == true or names[name] == true end
end

return allowed
