/* Collects a scene's lights and emissive shapes, and builds the trees over them. */
#include "shading/lights/emitters.h"

#include "base/pointer_map.h"
#include "scene/rounding.h"
#include "shading/lights/emitter_shapes.h"

#include <string.h>

/* Past this many elements in all, further copies of a mesh or sphere set share a prototype. */
enum { MOST_COPIED_ELEMENTS = 1 << 16, FEWEST_SHARED_ELEMENTS = 8 };

/* The emitters of a mesh or sphere set, measured from its middle. */
typedef struct prototype {
    const luar_primitive *source;
    luar_light_tree tree;
    luar_light_bounds bounds;
    int32_t first_number;
    uint32_t older; /* the one before it for the same shape, counted from 1 */
} prototype;

typedef struct collector {
    luar_emitters *emitters;
    const luar_world *world;
    luar_pointer_map copy_counts, newest_prototypes; /* by shape */
    LUAR_ARRAY(prototype) prototypes;
    LUAR_ARRAY(luar_light_bounds) instance_bounds;
    size_t copied_elements;
} collector;

static const luar_instance *instance_with_elements(const luar_primitive *primitive) {
    return has_emissive_elements(primitive) ? primitive->instance : NULL;
}

static const void *shape_of(const luar_instance *instance) { return instance->accel.leaves; }

static const luar_material_record *material_at(const collector *c, int32_t number) {
    return &c->world->tables.materials.items[number];
}

/* What all of a primitive's emitters are. Without a shadow of its own, only a shadow ray that is followed can
 * tell which of its faces the rest would hide. */
static int32_t flags_of(const luar_primitive *primitive) {
    const luar_instance *instance = instance_with_elements(primitive);
    bool has_far_faces = primitive_kind(primitive) != LUAR_SPHERE && !(primitive->flags & LUAR_ONE_SIDED);
    bool is_partly_dark = instance && (instance->clip || primitive->flags & LUAR_ONE_SIDED);
    bool is_proxy = is_partly_dark || (primitive->flags & LUAR_SHADOWLESS && has_far_faces);
    return (primitive->flags & LUAR_HIDDEN) | (is_proxy ? LUAR_EMITTER_PROXY : 0);
}

static bool add_tree(luar_emitters *emitters, size_t first, const luar_light_bounds *instance_bounds,
                     size_t instance_count, luar_light_tree *tree, luar_light_bounds *whole) {
    size_t own = emitters->many.count - first;
    luar_light_bounds *lights = luar_allocate(own + instance_count, sizeof *lights);
    bool ok = lights && LUAR_RESERVE(emitters->leaf_of_emitter, own) &&
              LUAR_RESERVE(emitters->leaf_of_instance, instance_count);
    for (size_t i = 0; ok && i < own; i++) {
        lights[i] = luar_emitter_bounds(&emitters->many.items[first + i]);
        lights[i].item = (int32_t)(first + i);
    }
    for (size_t i = 0; ok && instance_bounds && i < instance_count; i++) {
        lights[own + i] = instance_bounds[i];
        lights[own + i].item = ~(int32_t)i;
    }
    ok = ok && luar_light_bvh_add(&emitters->bvh, lights, own + instance_count, tree, whole);
    luar_free(lights);
    if (!ok) return false;
    emitters->leaf_of_emitter.count += own;
    for (int32_t leaf = tree->first; leaf < tree->end; leaf++) {
        int32_t item = emitters->bvh.items.items[leaf];
        *(item >= 0 ? &emitters->leaf_of_emitter.items[item] : &emitters->leaf_of_instance.items[~item]) =
            leaf;
    }
    return true;
}

/* For each number that an item may have, its element plus one, or 0. Sets how many numbers there are. */
static uint32_t *list_elements(const luar_accel *accel, size_t *count) {
    *count = 0;
    for (size_t i = 0; i < accel->item_count; i++)
        *count = accel->order[i] < *count ? *count : accel->order[i] + 1;
    uint32_t *elements = luar_allocate_zeroed(*count, sizeof *elements);
    for (uint32_t i = 0; elements && i < accel->item_count; i++) elements[accel->order[i]] = i + 1;
    return elements;
}

/* With `model`, every element is like that in place of its own material. They are added in the shape's own
 * order, so that sampling does not depend on its BVH. */
static bool add_elements(collector *c, const luar_primitive *primitive, const luar_affine *place,
                         const luar_emitter *model, int32_t flags) {
    luar_emitters *emitters = c->emitters;
    const luar_accel *accel = &primitive->instance->accel;
    size_t count = 0, first = emitters->numbers.count;
    uint32_t *elements = list_elements(accel, &count);
    bool ok = elements && LUAR_RESERVE(emitters->numbers, accel->item_count);
    for (size_t i = 0; ok && i < count; i++) {
        if (elements[i] == 0) continue;
        size_t element = elements[i] - 1;
        const luar_material_record *material = material_at(c, element_material(primitive, element));
        bool emits = material->flags & LUAR_EMITS;
        emitters->numbers.items[first + element] = emits ? (int32_t)emitters->many.count : LUAR_NONE;
        if (!emits) continue;
        luar_emitter emitter = model ? *model : luar_emitter_of_material(material);
        emitter.kind |= flags;
        luar_emitter_set_element(&emitter, primitive->instance, element, place);
        ok = LUAR_PUSH(emitters->many, emitter);
    }
    if (ok) emitters->numbers.count += accel->item_count;
    luar_free(elements);
    return ok;
}

static bool have_same_parts(const luar_primitive *a, const luar_primitive *b) {
    if (!a->instance->part_materials || !b->instance->part_materials)
        return a->instance->part_materials == b->instance->part_materials;
    return a->instance->accel.body == b->instance->accel.body && a->material == b->material;
}

/* A shape of one material has a white prototype, which each instance colours. */
static const prototype *find_prototype(collector *c, const luar_primitive *primitive) {
    static const luar_emitter white = {.color = {1, 1, 1}};
    const luar_instance *instance = primitive->instance;
    uint32_t *newest = luar_pointer_map_at(&c->newest_prototypes, shape_of(instance));
    if (!newest) return NULL;
    for (uint32_t i = *newest; i > 0; i = c->prototypes.items[i - 1].older)
        if (have_same_parts(c->prototypes.items[i - 1].source, primitive)) return &c->prototypes.items[i - 1];
    prototype made = {primitive, .first_number = (int32_t)c->emitters->numbers.count, .older = *newest};
    luar_affine centering = luar_affine_translation(vec3_scale(instance->accel.center, -1));
    size_t first = c->emitters->many.count;
    if (!add_elements(c, primitive, &centering, instance->part_materials ? NULL : &white, 0)) return NULL;
    if (c->emitters->many.count > first && !add_tree(c->emitters, first, NULL, 0, &made.tree, &made.bounds))
        return NULL;
    if (!LUAR_PUSH(c->prototypes, made)) return NULL;
    *newest = (uint32_t)c->prototypes.count;
    return &c->prototypes.items[*newest - 1];
}

/* From the coordinates of its shape, measured from `middle`, to those of the kernels. */
static luar_affine placement_of(const collector *c, const luar_instance *instance, luar_vec3 middle) {
    luar_affine to_local = luar_affine_from(&instance->exact_to_local, c->world->origin),
                centering = luar_affine_translation(vec3_scale(middle, -1));
    to_local = luar_affine_multiply(&centering, &to_local);
    return luar_affine_inverse(&to_local);
}

static bool add_instance(collector *c, const luar_primitive *primitive, luar_emitter_place *place) {
    const luar_instance *instance = primitive->instance;
    const prototype *shared = find_prototype(c, primitive);
    if (!shared) return false;
    *place = (luar_emitter_place){shared->first_number, (int32_t)c->emitters->instances.count};
    if (shared->tree.end == 0) return true;
    luar_affine to_world = placement_of(c, instance, instance->accel.center),
                to_local = luar_affine_inverse(&to_world);
    luar_emitter look = instance->part_materials
                            ? (luar_emitter){.color = {1, 1, 1}}
                            : luar_emitter_of_material(material_at(c, primitive->material));
    const luar_shape *body = instance->accel.body;
    bool is_distorted =
        !shape_ops(body)->element(body, 0).is_triangle && luar_affine_uniform_scale(&to_world) == 0;
    luar_emitter_instance made = {shared->tree,
                                  look.kind | flags_of(primitive) | (is_distorted ? LUAR_EMITTER_PROXY : 0),
                                  .scale = (float)luar_radius_scale(&to_world)};
    memcpy(made.color, look.color, sizeof made.color);
    luar_round_affine(made.to_local, &to_local);
    luar_round_affine(made.to_world, &to_world);
    luar_light_bounds bounds = shared->bounds; /* it shines every way */
    bounds.box = luar_affine_box(&to_world, bounds.box);
    bounds.intensity *= pow(fabs(luar_affine_determinant(&to_world)), 2.0 / 3) *
                        (look.color[0] + look.color[1] + look.color[2]) / 3;
    return LUAR_PUSH(c->emitters->instances, made) && LUAR_PUSH(c->instance_bounds, bounds);
}

/* Makes it an instance if its shape has been copied enough, and otherwise marks its place as not one. */
static bool share_if_copied(collector *c, const luar_primitive *primitive, luar_emitter_place *place) {
    const luar_instance *instance = instance_with_elements(primitive);
    place->instance = LUAR_NONE;
    if (!instance || instance->accel.item_count < FEWEST_SHARED_ELEMENTS) return true;
    uint32_t *copies = luar_pointer_map_at(&c->copy_counts, shape_of(instance));
    if (!copies) return false;
    if ((*copies)++ == 0) return true;
    c->copied_elements += instance->accel.item_count;
    return c->copied_elements <= MOST_COPIED_ELEMENTS || add_instance(c, primitive, place);
}

static bool add_primitive(collector *c, const luar_primitive *primitive, luar_emitter_place *place) {
    luar_emitters *emitters = c->emitters;
    emitters->has_hidden_shapes |= (primitive->flags & LUAR_HIDDEN) != 0;
    if (place->instance != LUAR_NONE) return true;
    place->first = (int32_t)emitters->numbers.count;
    const luar_instance *instance = instance_with_elements(primitive);
    if (instance) {
        luar_affine to_world = placement_of(c, instance, vec3_all(0));
        return add_elements(c, primitive, &to_world, NULL, flags_of(primitive));
    }
    luar_emitter emitter = luar_emitter_of_material(material_at(c, primitive->material));
    emitter.kind |= flags_of(primitive);
    luar_emitter_set_primitive(&emitter, primitive, c->world->origin);
    return LUAR_PUSH(emitters->numbers, (int32_t)emitters->many.count) && LUAR_PUSH(emitters->many, emitter);
}

static bool each_emissive(collector *c,
                          bool (*visit)(collector *, const luar_primitive *, luar_emitter_place *)) {
    const luar_tables *tables = &c->world->tables;
    for (size_t i = 0; i < tables->emissive.count; i++) {
        int32_t number = tables->emissive.items[i];
        const luar_primitive *primitive = &tables->primitives.items[number];
        if (primitive_kind(primitive) != LUAR_REMOVED && !visit(c, primitive, &c->emitters->places[number]))
            return false;
    }
    return true;
}

static bool add_lights(collector *c, const luar_light *lights, size_t count, size_t most_direct) {
    luar_emitters *emitters = c->emitters;
    for (size_t i = 0; i < count; i++) {
        luar_emitter emitter = luar_emitter_of_light(&lights[i], c->world->origin);
        bool is_sun = emitter.kind & LUAR_EMITTER_SUN;
        emitters->has_sun_disc |= is_sun && emitter.radius > 0;
        emitters->has_sized_lights |= (emitter.kind & LUAR_EMITTER_SIZED) != 0;
        if (!(is_sun || count <= most_direct ? LUAR_PUSH(emitters->direct, emitter)
                                             : LUAR_PUSH(emitters->many, emitter)))
            return false;
    }
    return true;
}

/* The lights are those of `many` from `first` on. */
static bool add_sized_tree(luar_emitters *emitters, size_t first) {
    LUAR_ARRAY(luar_light_bounds) sized = {0};
    bool ok = true;
    for (size_t i = first; ok && i < emitters->many.count; i++) {
        if (!(emitters->many.items[i].kind & LUAR_EMITTER_SIZED)) continue;
        luar_light_bounds bounds = luar_emitter_bounds(&emitters->many.items[i]);
        bounds.item = (int32_t)i;
        ok = LUAR_PUSH(sized, bounds);
    }
    luar_light_bounds whole;
    ok = ok && (sized.count == 0 ||
                luar_light_bvh_add(&emitters->bvh, sized.items, sized.count, &emitters->sized_tree, &whole));
    luar_free(sized.items);
    return ok;
}

bool luar_emitters_finish(luar_emitters *emitters, size_t first, const luar_light_bounds *instance_bounds) {
    luar_light_bounds whole;
    return (emitters->many.count == first && emitters->instances.count == 0) ||
           add_tree(emitters, first, instance_bounds, emitters->instances.count, &emitters->tree, &whole);
}

bool luar_emitters_build(luar_emitters *emitters, const luar_world *world, const luar_light *lights,
                         size_t light_count, size_t most_direct) {
    collector c = {.emitters = emitters, .world = world};
    /* Only the places of emissive primitives are ever touched. */
    emitters->places = luar_allocate_sparse(world->tables.primitives.count * sizeof *emitters->places);
    bool ok = emitters->places && each_emissive(&c, share_if_copied);
    size_t first = emitters->many.count;
    ok = ok && add_lights(&c, lights, light_count, most_direct) && add_sized_tree(emitters, first) &&
         each_emissive(&c, add_primitive) && luar_emitters_finish(emitters, first, c.instance_bounds.items);
    luar_pointer_map_free(&c.copy_counts);
    luar_pointer_map_free(&c.newest_prototypes);
    luar_free(c.prototypes.items);
    luar_free(c.instance_bounds.items);
    return ok;
}

void luar_emitters_free(luar_emitters *emitters) {
    const void *blocks[] = {emitters->direct.items,           emitters->many.items,
                            emitters->instances.items,        emitters->leaf_of_emitter.items,
                            emitters->leaf_of_instance.items, emitters->places,
                            emitters->numbers.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) luar_free(blocks[i]);
    luar_light_bvh_free(&emitters->bvh);
}
