/* The shapes of a scene, made ready for rays. Use a world from one thread at a time. */
#ifndef LUAR_WORLD_H
#define LUAR_WORLD_H
#include "geometry/bvh/bvh.h"
#include "geometry/shape.h"

typedef struct luar_world luar_world;

luar_world *luar_world_create(void); /* NULL when memory runs out */
void luar_world_destroy(luar_world *world);

/* Puts a shape in slot `object`, or empties the slot with NULL. Slots count from 0, and a higher one is later
 * in the scene. The shape must live until its slot is set again or the world is destroyed. */
bool luar_world_set(luar_world *world, uint32_t object, const luar_shape *shape, luar_error *error);
size_t luar_world_count(const luar_world *world); /* of slots, empty ones too */
const luar_shape *luar_world_get(const luar_world *world, size_t object);

/* Brings the BVHs up to date, which is quick when little has changed. The kernels measure from an origin near
 * `focus`, which moves only when that is many times `reach` away. Pass what the camera looks at and from how
 * far, or a ray's origin and INFINITY. */
bool luar_world_prepare(luar_world *world, luar_vec3 focus, double reach, luar_effort effort,
                        luar_error *error);
/* Does only what luar_world_fields and luar_world_raycast need, and stays quick however much has moved. */
bool luar_world_prepare_raycast(luar_world *world, luar_effort effort, luar_error *error);
/* After either has failed: the object whose shape could not be built, or else -1. */
int32_t luar_world_failed_object(const luar_world *world);

/* Call this on a prepared world, and again after each step of an animation. Its BVHs then depend on what is
 * set in it and on the view in hand, but not on which pictures it has been prepared for before. */
void luar_world_pin(luar_world *world);

/* The rest need a prepared world. */

/* The programs that need a tape: distance fields' before the world is traced, and materials' before it is
 * shaded. */
luar_program *const *luar_world_fields(const luar_world *world, size_t *count);
luar_program *const *luar_world_programs(const luar_world *world, size_t *count);
bool luar_world_has_emitters(const luar_world *world);
bool luar_world_has_mirrors(const luar_world *world); /* metal and glass among them */
/* Around all that is finite, to frame a view by. Empty when nothing is. */
luar_box luar_world_finite_bounds(const luar_world *world);
/* Finds each ray's nearest hit, to double precision. Rays are finite, and no direction is zero. */
bool luar_world_raycast(luar_world *world, const luar_ray *rays, size_t count, luar_ray_hit *hits,
                        luar_effort effort, luar_error *error);
/* Roughly how far a point is from the nearest surface if it is in a solid with subsurface scattering, and
 * else 0. */
bool luar_world_subsurface_depth(luar_world *world, luar_vec3 point, luar_effort effort, double *depth,
                                 luar_error *error);
/* Hides an object from ray casts, or shows it again. It must be shown before anything else is done. */
void luar_world_hide(luar_world *world, uint32_t object, bool is_hidden);
#endif
