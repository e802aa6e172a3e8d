/* The distance field of a lathe. Its bands are conics, which are halved until each is a slightly curved arc.
 */
#include "geometry/distance/build.h"
#include "shapes/quadrics/revolution.h"

enum { MOST_HALVINGS = 40 };
#define STEEPEST 0.15 /* an arc's slope against its chord */
#define STRAIGHT 1e-12

typedef LUAR_ARRAY(luar_arc) arc_list;

static double slope_at(const luar_arc *arc, int end) {
    return end ? -arc->xx * arc->length / (1 + arc->xz * arc->length) : arc->xx * arc->length;
}

/* Returns false, and leaves just the chord, if the band bends too much. */
static bool fit_arc(luar_arc *arc, const luar_band *band) {
    double out = band->to.radius - band->from.radius, up = band->to.y - band->from.y, length = hypot(out, up);
    double x = out / length, y = up / length;
    *arc = (luar_arc){{band->from.radius, band->from.y}, {x, y}, .length = length};
    double linear = 2 * band->from.radius * y + band->slope * x, xx = x * x - band->bend * y * y;
    if (up == 0 || fabs(xx) <= STRAIGHT * (x * x + fabs(band->bend) * y * y)) return true;
    luar_arc curved = *arc;
    curved.zz = (y * y - band->bend * x * x) / linear;
    curved.xz = 2 * x * y * (1 + band->bend) / linear;
    curved.xx = xx / linear;
    double steepest = fmax(fabs(slope_at(&curved, 0)), fabs(slope_at(&curved, 1)));
    if (!(steepest < STEEPEST && 1 + curved.xz * length > 0)) return false;
    curved.sag = steepest * length / 2;
    *arc = curved;
    return true;
}

static bool add_arcs(arc_list *arcs, luar_band band, int halvings) {
    luar_arc arc;
    if (band.from.radius == band.to.radius && band.from.y == band.to.y) return true;
    if (fit_arc(&arc, &band) || halvings == MOST_HALVINGS) return LUAR_PUSH(*arcs, arc);
    double h = (band.to.y - band.from.y) / 2;
    luar_profile_point middle = {
        sqrt(fmax(0, band.from.radius * band.from.radius + h * (band.slope + h * band.bend))),
        band.from.y + h};
    return add_arcs(arcs, (luar_band){band.from, middle, band.slope, band.bend}, halvings + 1) &&
           add_arcs(arcs, (luar_band){middle, band.to, band.slope + 2 * h * band.bend, band.bend},
                    halvings + 1);
}

/* As a radius and a y. */
static luar_vec3 normal_at(const luar_arc *arc, int end) {
    double slope = slope_at(arc, end);
    return vec3_unit(vec3(arc->along[1] - slope * arc->along[0], -arc->along[0] - slope * arc->along[1], 0));
}

/* On the axis, an arc's neighbour is its own mirror image. */
static void set_normals(luar_arc *arcs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        luar_arc *arc = &arcs[i];
        for (int end = 0; end < 2; end++) {
            luar_vec3 own = normal_at(arc, end),
                      other = normal_at(&arcs[(i + (end ? 1 : count - 1)) % count], !end);
            if (arc->from[0] + end * arc->length * arc->along[0] <= STRAIGHT * arc->length)
                other = vec3(-own.x, own.y, 0);
            luar_vec3 sum = vec3_add(own, other);
            arc->normals[end][0] = sum.x * arc->along[0] + sum.y * arc->along[1];
            arc->normals[end][1] = sum.x * arc->along[1] - sum.y * arc->along[0];
        }
    }
}

static luar_band stretched(luar_band band, double out, double up) {
    return (luar_band){{band.from.radius * out, band.from.y * up},
                       {band.to.radius * out, band.to.y * up},
                       band.slope * out * out / up,
                       band.bend * out * out / (up * up)};
}

bool luar_add_revolution_distance(luar_distance_sink *sink, const luar_band *bands, size_t count) {
    luar_vec3 stretch = luar_take_stretch(sink, true);
    arc_list arcs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_arcs(&arcs, stretched(bands[i], stretch.x, stretch.y), 0);
    double sag = 0;
    for (size_t i = 0; i < arcs.count; i++) sag = fmax(sag, arcs.items[i].sag);
    set_normals(arcs.items, arcs.count);
    sink->arcs =
        ok && arcs.items ? luar_arena_copy(sink->arena, arcs.items, arcs.count * sizeof *arcs.items) : NULL;
    luar_free(arcs.items);
    if (!sink->arcs) return luar_out_of_memory(sink->error);
    sink->arcs_end = sink->arcs + arcs.count;
    return luar_add_distance(sink, LUAR_DISTANCE_REVOLUTION, LUAR_SIZES(sag));
}
