"""Runs inside Blender. Its argument is a file of calls to the functions below, written by cycles.lua."""

import functools
import math
import os
import sys

import bmesh
import bpy
import numpy
from mathutils import Matrix, Vector

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
materials = [None]  # they count from 1


def place(data, matrix=Matrix()):
    item = bpy.data.objects.new("item", data)
    item.matrix_world = matrix
    scene.collection.objects.link(item)
    return item


def axes(origin, x, z):
    """Cameras and lamps look down their own -z."""
    x, z = x.normalized(), z.normalized()
    return Matrix([[*row] for row in zip(x, z.cross(x), z, origin)] + [[0, 0, 0, 1]])


def shader(node_type, color):
    made = bpy.data.materials.new(node_type)
    made.use_nodes = True
    node = made.node_tree.nodes.new(node_type)
    node.inputs["Color"].default_value = [*color, 1]
    made.node_tree.links.new(node.outputs[0], made.node_tree.get_output_node("ALL").inputs["Surface"])
    return made, node


def faces(points, corners, look):
    made = bpy.data.meshes.new("faces")
    made.from_pydata(points, [], corners)
    made.materials.append(look)
    return place(made)


@functools.cache
def unit_ball(number):
    """Cycles has no sphere that rays can pass through, so this has 1,280 smooth faces."""
    made, builder = bpy.data.meshes.new("ball"), bmesh.new()
    bmesh.ops.create_icosphere(builder, subdivisions=4, radius=1)
    for face in builder.faces:
        face.smooth = True
    builder.to_mesh(made)
    made.materials.append(materials[number])
    return made


def view(eye, target, up, fov, sky):
    camera, back = bpy.data.cameras.new("camera"), Vector(eye) - Vector(target)
    camera.angle, camera.clip_end = math.radians(fov), 1e6
    scene.camera = place(camera, axes(eye, Vector(up).cross(back), back))
    scene.world = bpy.data.worlds.new("world")
    scene.world.color = sky


def material(kind, color, ior):
    made, node = shader("ShaderNodeBsdf" + {"matte": "Diffuse", "mirror": "Glossy", "glass": "Glass"}[kind], color)
    if kind != "matte":
        node.distribution = "SHARP"
    if kind == "glass":
        node.inputs["IOR"].default_value = ior
    materials.append(made)


def principled(color, roughness, metallic, coat, coat_roughness, color_map, roughness_map, u_axis, v_axis):
    made = bpy.data.materials.new("principled")
    made.use_nodes = True
    tree = made.node_tree

    def connect(node, inputs):
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value
        return node.outputs

    def add(node_type, *inputs, **settings):
        node = tree.nodes.new("ShaderNode" + node_type)
        for name, value in settings.items():
            setattr(node, name, value)
        return connect(node, dict(enumerate(inputs)))

    position = add("NewGeometry")["Position"]
    u, v = (add("VectorMath", position, axis, operation="DOT_PRODUCT")["Value"] for axis in (u_axis, v_axis))
    place_in_image = add("CombineXYZ", u, v)[0]

    def texture(path):
        image = bpy.data.images.load(os.path.abspath(path), check_existing=True)
        return add("TexImage", place_in_image, image=image)["Color"]

    coat_name = "Clearcoat" if bpy.app.version < (4, 0) else "Coat"
    connect(tree.nodes["Principled BSDF"], {
        "Base Color": add("VectorMath", texture(color_map), color, operation="MULTIPLY")[0],
        "Roughness": add("Math", texture(roughness_map), roughness, operation="MULTIPLY")[0],
        "Metallic": metallic,
        coat_name if bpy.app.version < (4, 0) else "Coat Weight": coat,
        coat_name + " Roughness": coat_roughness,
    })
    materials.append(made)


def lamp(corner, u, v, radiance):
    """An area lamp is sampled better than a glowing face, but the camera sees only the face."""
    corner, u, v = Vector(corner), Vector(u), Vector(v)
    light = bpy.data.lights.new("lamp", "AREA")
    light.shape, light.size, light.size_y = "RECTANGLE", u.length, v.length
    light.color = [channel / max(radiance) for channel in radiance]
    light.energy = (4 if bpy.app.version < (4, 0) else math.pi) * u.length * v.length * max(radiance)
    place(light, axes(corner + (u + v) / 2, u, v.cross(u)))
    glow, _ = shader("ShaderNodeEmission", radiance)
    glow.cycles.sample_as_light = False
    face = faces([corner, corner + u, corner + u + v, corner + v], [range(4)], glow)
    face.visible_diffuse = face.visible_glossy = face.visible_transmission = face.visible_shadow = False


def sun(direction, irradiance, degrees):
    light, towards = bpy.data.lights.new("sun", "SUN"), Vector(direction)
    light.color = [channel / max(irradiance) for channel in irradiance]
    light.energy, light.angle = max(irradiance), math.radians(degrees)
    place(light, axes(Vector(), towards.orthogonal(), towards))


def sphere(center, radius, number):
    place(unit_ball(number), Matrix.Translation(center) @ Matrix.Scale(radius, 4))


def polygon(points, number):
    faces(points, [range(len(points))], materials[number])


def mesh(positions, indices, number):
    points = numpy.fromstring(positions, sep=",").reshape(-1, 3)
    corners = numpy.fromstring(indices, int, sep=",").reshape(-1, 3) - 1
    faces(points.tolist(), corners.tolist(), materials[number])


def hair(path, count, radius, number):
    """Blender 3.4 cannot fill in curves directly, so nodes make them from chains of edges. Cycles draws them as
    ribbons that face the ray, which is its default and its quickest."""
    points = numpy.fromfile(path, numpy.float32)
    starts = numpy.arange(len(points) // 3, dtype=numpy.int32).reshape(-1, count)[:, :-1].ravel()
    chains = bpy.data.meshes.new("hair")
    chains.vertices.add(len(points) // 3)
    chains.vertices.foreach_set("co", points)
    chains.edges.add(len(starts))
    chains.edges.foreach_set("vertices", numpy.column_stack([starts, starts + 1]).ravel())
    tree = bpy.data.node_groups.new("hair", "GeometryNodeTree")
    if bpy.app.version < (4, 0):
        tree.outputs.new("NodeSocketGeometry", "Geometry")
    else:
        tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    steps = [tree.nodes.new(kind) for kind in ("GeometryNodeObjectInfo", "GeometryNodeMeshToCurve",
             "GeometryNodeSetCurveRadius", "GeometryNodeSetMaterial", "NodeGroupOutput")]
    steps[0].inputs["Object"].default_value = place(chains)
    steps[2].inputs["Radius"].default_value = radius
    steps[3].inputs["Material"].default_value = materials[number]
    for before, after in zip(steps, steps[1:]):
        tree.links.new(before.outputs[-1], after.inputs[0])
    place(bpy.data.hair_curves.new("hair")).modifiers.new("hair", "NODES").node_group = tree


def cloud(scale, color, anisotropy, frequency, octaves):
    """Its Perlin noise has other gradients than luar's, so the cloud is of the same kind but not the same."""
    made = bpy.data.materials.new("cloud")
    made.use_nodes = True
    tree = made.node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])

    def node(kind, inputs, **settings):
        added = tree.nodes.new("ShaderNode" + kind)
        for name, value in settings.items():
            setattr(added, name, value)
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, added.inputs[name])
            else:
                added.inputs[name].default_value = value
        return added.outputs

    def multiply_add(a, b, c):
        return node("Math", {0: a, 1: b, 2: c}, operation="MULTIPLY_ADD")[0]

    p = node("NewGeometry", {})["Position"]
    noise = node("TexNoise", {"Vector": p, "Scale": frequency, "Detail": octaves - 1, "Roughness": 0.5})["Fac"]
    reach = 2 - 2 ** (1 - octaves)  # the texture maps fbm from -reach to reach onto 0 to 1
    square = node("VectorMath", {0: p, 1: p}, operation="DOT_PRODUCT")["Value"]
    field = multiply_add(square, -2 * scale, multiply_add(noise, 2 * reach * scale, (1 - reach) * scale))
    density = node("Math", {0: field, 1: 0}, operation="MAXIMUM")[0]
    volume = node("VolumePrincipled", {"Color": [*color, 1], "Density": density, "Anisotropy": anisotropy})
    tree.links.new(volume[0], tree.get_output_node("ALL").inputs["Volume"])
    bpy.ops.mesh.primitive_cube_add(size=2)
    bpy.context.object.data.materials.append(made)


def render(size, samples, depth, seed, path):
    output, cycles = scene.render, scene.cycles
    output.engine, output.filepath = "CYCLES", os.path.abspath(path)
    output.resolution_x, output.resolution_y, output.resolution_percentage = size, size, 100
    output.image_settings.file_format, output.image_settings.color_depth = "OPEN_EXR", "32"
    cycles.samples, cycles.seed, cycles.pixel_filter_type = samples, seed, "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = cycles.use_auto_tile = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0  # these bias the picture
    cycles.min_light_bounces = 3  # more efficient than the default
    for limit in "max", "diffuse", "glossy", "transmission", "volume":
        setattr(cycles, limit + "_bounces", depth - 1)  # the first surface is not counted
    bpy.ops.render.render(write_still=True)


with open(sys.argv[-1]) as calls:
    exec(calls.read())
