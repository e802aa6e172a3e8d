"""Imports each STL file that is named after `--`, and fails if Blender would have to repair one."""
import sys

import bmesh
import bpy


def find_fault(path):
    bpy.ops.import_mesh.stl(filepath=path)
    mesh = bpy.context.selected_objects[0].data
    if mesh.validate():
        return "it is invalid"
    editable = bmesh.new()
    editable.from_mesh(mesh)
    bpy.data.meshes.remove(mesh)
    if not all(edge.is_manifold and edge.is_contiguous for edge in editable.edges):
        return "an edge is not manifold"
    if not all(vertex.is_manifold for vertex in editable.verts):
        return "a vertex is not manifold"
    if not all(face.calc_area() > 0 for face in editable.faces):
        return "a face has no area"
    return None if editable.calc_volume(signed=True) > 0 else "it is inside out"


paths = sys.argv[sys.argv.index("--") + 1:]
faults = [f"{path}: {fault}" for path in paths if (fault := find_fault(path))]
if faults:
    raise ValueError("\n".join(faults))
print(f"Blender takes all {len(paths)} meshes as they are.")
