/* Draco's interface is C++ alone. draco_shim.cpp gives it this one, in a small shared library of its own, so
 * that luar itself is not linked with Draco or the C++ runtime. */
#ifndef LUAR_DRACO_SHIM_H
#define LUAR_DRACO_SHIM_H
#include <stdbool.h>
#include <stdio.h>

/* Decodes one mesh, and writes it as native 32-bit words: its numbers of triangles, points and attributes,
 * and three indices for each triangle. Each attribute follows as three words, which are its id, its
 * draco::DataType and its number of components, and then a row of those for each point. Writes nothing if it
 * gives false. */
bool luar_draco_write_mesh(const char *bytes, size_t size, FILE *file);
#endif
