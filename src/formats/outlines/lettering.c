/* Glyphs whose boxes touch form a cluster, which is extruded as one outline so that it has no inner faces. A
 * glyph that stands alone is extruded once, and copied to wherever else it does. */
#include "formats/outlines/lettering.h"

#include "geometry/bvh/of_boxes.h"

#include <stdlib.h>

static const double FLATNESS = 2e-4; /* how far edges may stray from a glyph's curves, in ems */
static const double TOUCHING = 1e-5; /* boxes that are nearer than this touch */
static const double TAB_WIDTH = 2;   /* between tab stops */

typedef struct drawn_glyph {
    uint32_t glyph;
    luar_path path; /* at the text's size, and wound anticlockwise */
    luar_box bounds;
    luar_extrusion solid;
    bool is_extruded;
} drawn_glyph;

/* A placed glyph, in the ring of its cluster. */
typedef struct member {
    drawn_glyph *drawn;
    uint32_t leader, next;
} member;

typedef struct setter {
    const luar_typeface *face;
    const luar_lettering_def *def;
    luar_missing_glyph *missing;
    luar_error *error;
    luar_placed_glyphs placed;
    LUAR_ARRAY(drawn_glyph) drawn; /* in the order of their numbers */
    member *members;               /* one for each that is placed */
    uint32_t current;
    luar_edges edges;
    luar_extrusion solid;
} setter;

/* Each stretch between tabs is shaped by itself. */
static bool set_line(setter *s, const uint32_t *characters, size_t count, size_t line) {
    size_t line_start = s->placed.count;
    double pen = 0;
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && characters[end] != '\t';) end++;
        size_t start = s->placed.count;
        double width = 0;
        if (first > 0) pen = (floor(pen / TAB_WIDTH) + 1) * TAB_WIDTH;
        if (!s->face->shape(s->face->font, characters + first, end - first, &s->placed, &width, s->error))
            return false;
        for (size_t i = start; i < s->placed.count; i++) {
            size_t column = first + s->placed.items[i].character;
            if (s->placed.items[i].glyph == 0) {
                *s->missing = (luar_missing_glyph){characters[column], line + 1, column + 1};
                return luar_fail(s->error, "%s has no glyph for U+%04X", s->face->name, characters[column]);
            }
            s->placed.items[i].position.x += pen;
        }
        pen += width;
    }
    luar_xy start = xy(-s->def->align * pen, -(double)line * s->face->line_height);
    for (size_t i = line_start; i < s->placed.count; i++)
        s->placed.items[i].position = xy_scale(xy_add(s->placed.items[i].position, start), s->def->size);
    return true;
}

static bool set_lines(setter *s) {
    enum { BYTE_ORDER_MARK = 0xFEFF };
    const uint32_t *at = s->def->characters, *end = at + s->def->count;
    if (at < end && *at == BYTE_ORDER_MARK) at++;
    for (size_t line = 0; at < end; line++) {
        const uint32_t *start = at;
        while (at < end && *at != '\n' && *at != '\r') at++;
        if (!set_line(s, start, (size_t)(at - start), line)) return false;
        if (at < end) at += at + 1 < end && at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    }
    return true;
}

/* TrueType winds clockwise, CFF anticlockwise, and a mirrored glyph the other way from its font. Where two of
 * opposite windings overlapped, they would cancel. */
static void scale_and_orient(luar_path *path, double scale) {
    double area = 0;
    for (size_t i = 0; i < path->curves.count; i++) {
        luar_xy *p = path->curves.items[i].points;
        for (int j = 0; j < 4; j++) p[j] = xy_scale(p[j], scale);
        area += xy_cross(p[0], p[1]) + xy_cross(p[1], p[2]) + xy_cross(p[2], p[3]);
    }
    for (size_t i = 0; area < 0 && i < path->curves.count; i++) {
        const luar_xy *p = path->curves.items[i].points;
        path->curves.items[i] = (luar_bezier){{p[3], p[2], p[1], p[0]}};
    }
}

/* Both are, or begin with, the number of a glyph. */
static int compare_glyphs(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static bool draw_glyph(setter *s, uint32_t glyph) {
    if (!LUAR_PUSH(s->drawn, (drawn_glyph){.glyph = glyph})) return luar_out_of_memory(s->error);
    drawn_glyph *drawn = &s->drawn.items[s->drawn.count - 1];
    if (!s->face->draw(s->face->font, glyph, &drawn->path, s->error)) return false;
    luar_path_close(&drawn->path);
    scale_and_orient(&drawn->path, s->def->size);
    drawn->bounds = luar_path_bounds(&drawn->path);
    return !drawn->path.out_of_memory || luar_out_of_memory(s->error);
}

/* Leaves only the placed glyphs that show, each as a cluster of its own. */
static bool draw_glyphs(setter *s) {
    size_t count = s->placed.count;
    if (count == 0) return true;
    s->members = luar_allocate(count, sizeof *s->members);
    if (!s->members) return luar_out_of_memory(s->error);
    qsort(s->placed.items, count, sizeof *s->placed.items, compare_glyphs);
    for (size_t i = 0; i < count; i++) {
        uint32_t glyph = s->placed.items[i].glyph;
        if ((i == 0 || glyph != s->placed.items[i - 1].glyph) && !draw_glyph(s, glyph)) return false;
    }
    s->placed.count = 0;
    drawn_glyph *drawn = s->drawn.items;
    for (size_t i = 0; i < count; i++) {
        drawn += drawn->glyph != s->placed.items[i].glyph;
        if (box_is_empty(drawn->bounds)) continue;
        uint32_t kept = (uint32_t)s->placed.count++;
        s->placed.items[kept] = s->placed.items[i];
        s->members[kept] = (member){drawn, kept, kept};
    }
    return true;
}

/* In ems, which any size of text leaves within the range of a BVH. */
static luar_box placed_box(const void *context, size_t index) {
    const setter *s = context;
    luar_box box = s->members[index].drawn->bounds;
    luar_vec3 position = xy_at(s->placed.items[index].position, 0);
    double scale = 1 / s->def->size;
    return (luar_box){vec3_along(vec3_all(-TOUCHING), vec3_add(box.min, position), scale),
                      vec3_along(vec3_all(TOUCHING), vec3_add(box.max, position), scale)};
}

static uint32_t leader_of(member *members, uint32_t index) {
    while (members[index].leader != index)
        index = members[index].leader = members[members[index].leader].leader;
    return index;
}

static bool join_clusters(void *context, uint32_t other) {
    setter *s = context;
    uint32_t a = leader_of(s->members, s->current), b = leader_of(s->members, other);
    if (a == b || box_is_empty(box_overlap(placed_box(s, s->current), placed_box(s, other)))) return true;
    s->members[b].leader = a;
    uint32_t next = s->members[a].next;
    s->members[a].next = s->members[b].next;
    s->members[b].next = next;
    return true;
}

static bool find_clusters(setter *s) {
    luar_bvh bvh = {0};
    bool ok = luar_bvh_of_boxes(&bvh, placed_box, s, s->placed.count, s->error);
    for (s->current = 0; ok && s->current < s->placed.count; s->current++)
        luar_bvh_query(&bvh, placed_box(s, s->current), join_clusters, s);
    luar_bvh_free(&bvh);
    return ok;
}

/* The solid is measured from the leader. */
static bool extrude_cluster(setter *s, uint32_t leader, luar_extrusion *solid) {
    uint32_t index = leader;
    s->edges.count = 0;
    do {
        luar_xy offset = xy_sub(s->placed.items[index].position, s->placed.items[leader].position);
        if (!luar_path_flatten(&s->members[index].drawn->path, offset, FLATNESS * s->def->size, &s->edges,
                               s->error))
            return false;
        index = s->members[index].next;
    } while (index != leader);
    return luar_extrusion_add(solid, &s->edges, &s->def->extrusion, s->error);
}

static bool add_cluster(setter *s, uint32_t leader) {
    drawn_glyph *drawn = s->members[leader].drawn;
    bool is_alone = s->members[leader].next == leader;
    luar_extrusion own = {0}, *solid = is_alone ? &drawn->solid : &own;
    bool ok = ((is_alone && drawn->is_extruded) || extrude_cluster(s, leader, solid)) &&
              luar_extrusion_add_copy(&s->solid, solid, s->placed.items[leader].position, s->error);
    drawn->is_extruded |= is_alone;
    luar_extrusion_free(&own);
    return ok;
}

bool luar_extrude_text(luar_mesh *mesh, const luar_typeface *face, const luar_lettering_def *def,
                       luar_missing_glyph *missing, luar_error *error) {
    setter s = {.face = face, .def = def, .missing = missing, .error = error};
    bool ok = set_lines(&s) && draw_glyphs(&s) && find_clusters(&s);
    for (uint32_t i = 0; ok && i < s.placed.count; i++)
        if (s.members[i].leader == i) ok = add_cluster(&s, i);
    ok = ok && luar_extrusion_finish(&s.solid, mesh, error);
    for (size_t i = 0; i < s.drawn.count; i++) {
        luar_free(s.drawn.items[i].path.curves.items);
        luar_extrusion_free(&s.drawn.items[i].solid);
    }
    luar_free(s.drawn.items);
    luar_free(s.placed.items);
    luar_free(s.members);
    luar_free(s.edges.items);
    luar_extrusion_free(&s.solid);
    return ok;
}
