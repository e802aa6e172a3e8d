/* Glyphs that touch form a cluster, which is extruded as one outline so that it has no inner faces. */
#include "formats/outlines/lettering.h"

#include "base/stop.h"
#include "formats/models/key_set.h"
#include "geometry/bvh/of_boxes.h"
#include "geometry/outline/overlap.h"

#include <stdlib.h>

static const double FLATNESS = 2e-4; /* how far edges may stray from a glyph's curves, in ems */
static const double TOUCHING = 1e-5; /* glyphs that are nearer than this touch */
static const double TAB_WIDTH = 2;   /* between tab stops */

typedef struct drawn_glyph {
    uint32_t glyph;
    luar_edges edges; /* in ems, and wound anticlockwise */
    luar_box bounds;
} drawn_glyph;

/* A placed glyph, in the ring of its cluster. */
typedef struct member {
    drawn_glyph *drawn;
    uint32_t leader, next;
} member;

/* One glyph of a cluster, by which equal clusters are known. */
typedef struct cluster_item {
    int64_t x, y; /* from the leader, in steps of TOUCHING */
    int64_t glyph;
} cluster_item;

typedef struct setter {
    luar_lettering *made;
    const luar_typeface *face;
    const luar_lettering_def *def;
    luar_missing_glyph *missing;
    luar_error *error;
    luar_placed_glyphs placed;
    LUAR_ARRAY(drawn_glyph) drawn; /* in the order of their numbers */
    member *members;               /* one for each that is placed */
    uint32_t current;
    luar_edges edges;
    LUAR_ARRAY(cluster_item) cluster;
    luar_key_set clusters; /* numbered as the parts are */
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
        s->placed.items[i].position = xy_add(s->placed.items[i].position, start);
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
static void orient(luar_path *path) {
    double area = 0;
    for (size_t i = 0; i < path->curves.count; i++) {
        const luar_xy *p = path->curves.items[i].points;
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
    luar_path path = {0};
    bool ok = s->face->draw(s->face->font, glyph, &path, s->error);
    luar_path_close(&path);
    orient(&path);
    ok = ok && luar_path_flatten(&path, FLATNESS, &drawn->edges, s->error);
    drawn->bounds = luar_edges_bounds(&drawn->edges);
    luar_free(path.curves.items);
    return ok;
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

static luar_box placed_box(const void *context, size_t index) {
    const setter *s = context;
    luar_box box = s->members[index].drawn->bounds;
    luar_vec3 position = xy_at(s->placed.items[index].position, 0), margin = vec3_all(TOUCHING);
    return (luar_box){vec3_sub(vec3_add(box.min, position), margin),
                      vec3_add(vec3_add(box.max, position), margin)};
}

static uint32_t leader_of(member *members, uint32_t index) {
    while (members[index].leader != index)
        index = members[index].leader = members[members[index].leader].leader;
    return index;
}

static bool join_clusters(void *context, uint32_t other) {
    setter *s = context;
    if (other <= s->current) return true;
    uint32_t a = leader_of(s->members, s->current), b = leader_of(s->members, other);
    if (a == b || box_is_empty(box_overlap(placed_box(s, s->current), placed_box(s, other)))) return true;
    luar_xy offset = xy_sub(s->placed.items[other].position, s->placed.items[s->current].position);
    if (!luar_outlines_may_touch(&s->members[s->current].drawn->edges, &s->members[other].drawn->edges,
                                 offset, TOUCHING))
        return true;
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
        ok = luar_check_stop(s->error) && luar_bvh_query(&bvh, placed_box(s, s->current), join_clusters, s);
    luar_bvh_free(&bvh);
    return ok;
}

static bool add_to_cluster(setter *s, uint32_t index, luar_xy origin) {
    luar_xy offset = xy_scale(xy_sub(s->placed.items[index].position, origin), 1 / TOUCHING);
    cluster_item item = {llround(offset.x), llround(offset.y), s->placed.items[index].glyph};
    return LUAR_PUSH(s->cluster, item) || luar_out_of_memory(s->error);
}

/* Appends a glyph's edges, at the text's size. */
static bool add_edges(setter *s, uint32_t index, luar_xy origin) {
    const luar_edges *edges = &s->members[index].drawn->edges;
    luar_xy offset = xy_sub(s->placed.items[index].position, origin);
    if (s->edges.count + edges->count > LUAR_MAX_OUTLINE_EDGES)
        return luar_fail(s->error, "glyphs that touch may have %d edges at most", LUAR_MAX_OUTLINE_EDGES);
    if (!LUAR_RESERVE(s->edges, edges->count)) return luar_out_of_memory(s->error);
    for (size_t i = 0; i < edges->count; i++) {
        luar_edge edge = edges->items[i];
        edge.from = xy_scale(xy_add(edge.from, offset), s->def->size);
        edge.to = xy_scale(xy_add(edge.to, offset), s->def->size);
        s->edges.items[s->edges.count++] = edge;
    }
    return true;
}

static bool for_each_member(setter *s, uint32_t leader,
                            bool (*visit)(setter *s, uint32_t index, luar_xy origin)) {
    uint32_t index = leader;
    do {
        if (!visit(s, index, s->placed.items[leader].position)) return false;
        index = s->members[index].next;
    } while (index != leader);
    return true;
}

static bool place_cluster(setter *s, uint32_t leader) {
    luar_lettering *made = s->made;
    luar_lettering_place place = {.position = xy_scale(s->placed.items[leader].position, s->def->size)};
    s->cluster.count = s->edges.count = 0;
    if (!for_each_member(s, leader, add_to_cluster)) return false;
    if (!luar_key_set_add(&s->clusters, s->cluster.items, s->cluster.count * sizeof(cluster_item),
                          &place.part) ||
        !LUAR_RESERVE(made->parts, 1) || !LUAR_RESERVE(made->places, 1))
        return luar_out_of_memory(s->error);
    luar_extrusion *part = &made->parts.items[place.part];
    if (place.part == made->parts.count) {
        made->parts.items[made->parts.count++] = (luar_extrusion){0};
        if (!for_each_member(s, leader, add_edges) ||
            !luar_extrusion_add(part, &s->edges, &s->def->extrusion, s->error))
            return false;
    }
    if (part->corners.count > 0) made->places.items[made->places.count++] = place;
    return true;
}

bool luar_extrude_text(luar_lettering *lettering, const luar_typeface *face, const luar_lettering_def *def,
                       luar_missing_glyph *missing, luar_error *error) {
    setter s = {.made = lettering, .face = face, .def = def, .missing = missing, .error = error};
    bool ok = set_lines(&s) && draw_glyphs(&s) && find_clusters(&s);
    for (uint32_t i = 0; ok && i < s.placed.count; i++)
        if (s.members[i].leader == i) ok = place_cluster(&s, i);
    for (size_t i = 0; i < s.drawn.count; i++) luar_free(s.drawn.items[i].edges.items);
    luar_free(s.drawn.items);
    luar_free(s.placed.items);
    luar_free(s.members);
    luar_free(s.edges.items);
    luar_free(s.cluster.items);
    luar_key_set_free(&s.clusters);
    return ok;
}

bool luar_lettering_join(const luar_lettering *lettering, luar_mesh *mesh, luar_error *error) {
    luar_extrusion whole = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < lettering->places.count; i++) {
        luar_lettering_place place = lettering->places.items[i];
        ok = luar_extrusion_add_copy(&whole, &lettering->parts.items[place.part], place.position, error);
    }
    ok = ok && luar_extrusion_finish(&whole, mesh, error);
    luar_extrusion_free(&whole);
    return ok;
}

void luar_lettering_free(luar_lettering *lettering) {
    for (size_t i = 0; i < lettering->parts.count; i++) luar_extrusion_free(&lettering->parts.items[i]);
    luar_free(lettering->parts.items);
    luar_free(lettering->places.items);
}
