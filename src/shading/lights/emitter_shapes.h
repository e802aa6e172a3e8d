/* Describes lights, faces and the elements of meshes and sphere sets as emitters. */
#ifndef LUAR_EMITTER_SHAPES_H
#define LUAR_EMITTER_SHAPES_H
#include "shading/lights/emitters.h"

/* Positions are measured from `origin`. */
luar_emitter luar_emitter_of_light(const luar_light *light, luar_vec3 origin);
/* It has a colour and flags, but no shape yet. */
luar_emitter luar_emitter_of_material(const luar_material_record *material);

/* Each gives an emitter its shape. */
void luar_emitter_set_primitive(luar_emitter *emitter, const luar_primitive *primitive, luar_vec3 origin);
/* `place` leads from the coordinates of the mesh or sphere set. */
void luar_emitter_set_element(luar_emitter *emitter, const luar_instance *instance, size_t element,
                              const luar_affine *place);

luar_light_bounds luar_emitter_bounds(const luar_emitter *emitter);
/* How much a sphere's radius must grow to hold it once transformed. */
double luar_radius_scale(const luar_affine *transform);
#endif
