/* STL, as text or binary. Its facets' normals say nothing that their winding does not, and are left out. */
#ifndef LUAR_STL_H
#define LUAR_STL_H
#include "formats/text.h"
#include "geometry/mesh/mesh.h"

/* Fills in and finishes a mesh of zeros, which must be freed even after a failure. */
bool luar_stl_read(luar_mesh *mesh, luar_text *text);
#endif
