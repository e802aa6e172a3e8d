/* The rounded cone and cylinder: a wall, and at each end a torus around a cap, or else a sphere. */
#include "geometry/distance/build.h"
#include "geometry/primitive.h"
#include "shapes/quadrics/revolution.h"
#include "shapes/quadrics/rounded.h"

enum { MAX_BANDS = 3 };
#define NEGLIGIBLE 1e-9 /* of the radius of the edges */

static double height_of(const luar_cone *cone) { return vec3_length(vec3_sub(cone->to, cone->from)); }

static luar_profile_point wall_normal(const luar_cone *cone) {
    double height = height_of(cone), narrowing = cone->from_radius - cone->to_radius;
    return (luar_profile_point){height / hypot(height, narrowing), narrowing / hypot(height, narrowing)};
}

/* The ball touches the wall, and the cap too unless it would have to cross the axis for that. */
static luar_torus edge_at(const luar_round_cone *cone, double y) {
    luar_profile_point normal = wall_normal(&cone->sharp);
    double offset = cone->sharp.from_radius * normal.radius - cone->round;
    double major = (offset - y * normal.y) / normal.radius, least = NEGLIGIBLE * cone->round;
    if (major < -least) y = offset / normal.y;
    return (luar_torus){{.kind = LUAR_SHAPE_TORUS}, vec3(0, y, 0), major > least ? major : 0, cone->round};
}

static bool finish(luar_shape *shape, luar_error *error) {
    luar_round_cone *cone = (luar_round_cone *)shape;
    if (!luar_ops_by_kind[LUAR_SHAPE_CONE]->finish(shape, error)) return false;
    if (cone->sharp.open) return luar_fail(error, "an open tube has no edges to round");
    luar_profile_point normal = wall_normal(&cone->sharp);
    double height = height_of(&cone->sharp), widest = fmax(cone->sharp.from_radius, cone->sharp.to_radius);
    if (!luar_validate_round(&cone->round, fmin(height / 2, widest * normal.radius / (1 + fabs(normal.y))),
                             error))
        return false;
    cone->edges[0] = edge_at(cone, cone->round);
    cone->edges[1] = edge_at(cone, height - cone->round);
    shape->face_count = MAX_BANDS + 2;
    return true;
}

static luar_frame frame_of_cone(const luar_round_cone *cone, const luar_affine *to_world) {
    return frame_about(to_world, vec3_unit(vec3_sub(cone->sharp.to, cone->sharp.from)), cone->sharp.from);
}

/* Where an edge meets the wall. */
static luar_profile_point wall_end(const luar_round_cone *cone, int end) {
    luar_profile_point normal = wall_normal(&cone->sharp);
    const luar_torus *edge = &cone->edges[end];
    return (luar_profile_point){edge->major + cone->round * normal.radius,
                                edge->center.y + cone->round * normal.y};
}

/* A sphere; else the cap, or for `solid` the cylinder from the cap to the wall, which the torus completes. */
static luar_band end_band(const luar_round_cone *cone, int end, bool solid) {
    const luar_torus *edge = &cone->edges[end];
    luar_profile_point pole = {0, edge->center.y + (end ? cone->round : -cone->round)},
                       wall = wall_end(cone, end);
    luar_profile_point rim = {edge->major, pole.y}, outer = pole, inner = wall;
    if (edge->major > 0) {
        outer = solid ? rim : pole;
        inner = solid ? (luar_profile_point){rim.radius, wall.y} : rim;
    }
    luar_band band = {end ? inner : outer, end ? outer : inner, 0, 0};
    if (edge->major == 0) {
        band.slope = 2 * (edge->center.y - band.from.y);
        band.bend = -1;
    }
    return band;
}

static luar_revolution revolution_of(const luar_round_cone *cone, const luar_affine *to_world, bool solid,
                                     luar_band bands[MAX_BANDS]) {
    luar_profile_point from = wall_end(cone, 0), to = wall_end(cone, 1), normal = wall_normal(&cone->sharp);
    double widening = -normal.y / normal.radius;
    luar_band *end = bands;
    *end++ = end_band(cone, 0, solid);
    if (to.y - from.y > NEGLIGIBLE * cone->round)
        *end++ = (luar_band){from, to, 2 * from.radius * widening, widening * widening};
    *end++ = end_band(cone, 1, solid);
    return (luar_revolution){frame_of_cone(cone, to_world), bands, end};
}

static luar_term torus_term(const luar_torus *edge, const luar_frame *frame) {
    return (luar_term){.kind = LUAR_TERM_BODY, .size = 1, .body = {&edge->shape, frame->from_world}};
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_round_cone *cone = (const luar_round_cone *)shape;
    luar_band bands[MAX_BANDS];
    luar_revolution r = revolution_of(cone, &sink->face.placement.to_world, false, bands);
    luar_affine to_chart = luar_wall_chart(&r.frame, (luar_range){r.bands->from.y, r.end[-1].to.y});
    bool ok = luar_emit_revolution(sink, r, false);
    for (int end = 0; ok && end < 2; end++) {
        const luar_torus *edge = &cone->edges[end];
        if (edge->major == 0) continue;
        luar_term clip[] = {
            {.kind = LUAR_TERM_ALL, .size = 3},
            term_of(frame_plane(&r.frame, vec3(0, wall_end(cone, end).y, 0), 1, end ? -1 : 1)),
            term_of(frame_quadric(
                &r.frame, (luar_quadric){edge->center, .xx = -1, .zz = -1, .c = edge->major * edge->major}))};
        sink->face.surface = torus_term(edge, &r.frame);
        sink->face.clip = clip;
        sink->face.bounds = luar_body_box(&sink->face.surface);
        ok = luar_emit_face(sink, LUAR_CHART_CYLINDER, &to_chart);
        sink->face.clip = NULL;
    }
    return ok;
}

static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    (void)face;
    const luar_round_cone *cone = (const luar_round_cone *)shape;
    luar_band bands[MAX_BANDS];
    luar_revolution r = revolution_of(cone, to_world, true, bands);
    luar_operator any = luar_operator_open(out, LUAR_TERM_ANY);
    luar_operator_add(&any, luar_write_revolution(out, r, within, NULL));
    for (const luar_torus *edge = cone->edges; edge < cone->edges + 2; edge++) {
        luar_term torus = torus_term(edge, &r.frame);
        if (edge->major > 0) luar_operator_add(&any, luar_region_write(out, &torus));
    }
    return luar_operator_close(&any);
}

static luar_affine motion(const luar_shape *from, const luar_shape *to) {
    return luar_ops_by_kind[LUAR_SHAPE_CONE]->motion(from, to);
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_round_cone *cone = (const luar_round_cone *)shape;
    const luar_torus *edges = cone->edges;
    luar_vec3 up = vec3_unit(vec3_sub(cone->sharp.to, cone->sharp.from));
    double half = (edges[1].center.y - edges[0].center.y) / 2;
    luar_place_distance(sink, vec3_along(cone->sharp.from, up, edges[0].center.y + half), up);
    return luar_add_distance(sink, LUAR_DISTANCE_CONE,
                             LUAR_SIZES(edges[0].major, edges[1].major, half, cone->round));
}

const luar_shape_ops luar_round_cone_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .motion = motion,
    .distance = add_distance,
};
