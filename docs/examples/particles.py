"""Drives libluar from Python: NumPy arrays go in, and a picture and its depth come back.

    python3 particles.py [LIBRARY]

It writes particles.png. LIBRARY is the path of libluar, if the system would not find it.
"""
import ctypes as c
import ctypes.util
import sys

import numpy as np

SCENE = b"""
local luar = require "luar"
local scene = luar.scene{ camera = { eye = { 0, 4, 9 }, target = { 0, 0.6, 0 }, fov = 30 }, sky = luar.daylight() }
scene:add(luar.plane())
local cloud = scene:add(luar.spheres{ centers = centers, colors = colors, radius = 0.025 })
function move() cloud:update{ centers = centers } end
return scene
"""
LUAR_FLOAT = 0


class RenderDef(c.Structure):
    """luar_render_def, field for field."""
    _fields_ = [
        ("width", c.c_int), ("height", c.c_int), ("mode", c.c_char_p), ("pass_", c.c_char_p),
        ("samples", c.c_int), ("depth", c.c_int), ("seed", c.c_uint32), ("seconds", c.c_double),
        ("frame", c.c_int), ("shutter", c.c_double), ("transparent", c.c_bool), ("denoise", c.c_bool),
        ("tone_map", c.c_char_p), ("exposure", c.c_double), ("refine", c.c_bool),
        ("progress", c.c_void_p), ("user", c.c_void_p),
    ]


class PassBuffer(c.Structure):
    _fields_ = [("pass_", c.c_char_p), ("rgba", c.c_void_p)]


lib = c.CDLL(sys.argv[1] if len(sys.argv) > 1 else ctypes.util.find_library("luar") or "libluar.so")
error = c.create_string_buffer(512)  # a luar_error
lib.luar_open.restype = c.c_void_p
context = c.c_void_p(lib.luar_open(None, error))


def call(name, *arguments):
    function = getattr(lib, name)
    function.restype = c.c_bool
    if not function(context, *arguments, error):
        raise RuntimeError(error.value.decode())


def set_array(name, numbers):
    numbers = np.ascontiguousarray(numbers, np.float32)
    call("luar_set_array", name, LUAR_FLOAT, c.c_void_p(numbers.ctypes.data), c.c_size_t(numbers.size))


def galaxy(radii, angles, time):
    turned = angles + time / radii
    return np.stack([radii * np.cos(turned), 1.2 - 0.3 * radii, radii * np.sin(turned)], axis=1)


random = np.random.default_rng(1)
radii = random.uniform(0.2, 3, 20000)
angles = np.pi * random.integers(2, size=radii.size) + random.normal(0, 0.3, radii.size)
set_array(b"centers", galaxy(radii, angles, 0))
set_array(b"colors", np.stack([1 - radii / 4, 0.1 + radii / 8, radii / 3], axis=1))
call("luar_load_string", SCENE, b"SCENE")

options = RenderDef(width=640, height=360, mode=b"whitted", samples=4)
picture, depth = np.empty((2, options.height, options.width, 4), np.float32)
passes = (PassBuffer * 1)(PassBuffer(b"depth", depth.ctypes.data))
for frame in range(10):
    set_array(b"centers", galaxy(radii, angles, 0.5 * frame))
    call("luar_call", b"move", None, 0, None)
    call("luar_render_passes", c.byref(options), c.c_void_p(picture.ctypes.data), passes, c.c_size_t(1))

print(f"mean light {picture[..., :3].mean():.2f}, nearest surface {depth[..., 0][depth[..., 0] > 0].min():.1f}")
call("luar_save", b"particles.png")
lib.luar_close(context)
