/* Ear clipping, always of the ear with the shortest cut. That makes fat triangles, whose boxes overlap far
 * less than those of a fan's slivers. */
#include "formats/models/polygon.h"

#include "base/memory.h"
#include "geometry/bvh/bvh.h"
#include "geometry/outline/xy.h"

enum { MAX_BLOCKERS_WITHOUT_BVH = 16 };

typedef struct corner {
    luar_xy at;
    uint32_t before, after;
    uint32_t version; /* goes up when a neighbour is cut off, or it is */
} corner;

/* The order in which corners are clipped. Only a faulty polygon gets beyond EAR. */
typedef enum grade { REPEATED, EAR, STRAIGHT, BLOCKED, REFLEX } grade;

typedef struct candidate {
    grade grade; /* EAR is provisional, and checked when the candidate is popped */
    float length;
    uint32_t corner, version;
} candidate;

typedef struct clipper {
    corner *corners;
    candidate *heap;
    luar_bvh_item *blockers; /* the corners that are not convex, since only they can lie inside an ear */
    size_t heap_count, blocker_count;
    luar_bvh bvh; /* over the blockers, when they are many */
} clipper;

static double orientation(luar_xy a, luar_xy b, luar_xy c) { return xy_cross(xy_sub(b, a), xy_sub(c, a)); }

static double orientation_at(const clipper *ring, uint32_t index) {
    const corner *here = &ring->corners[index];
    return orientation(ring->corners[here->before].at, here->at, ring->corners[here->after].at);
}

static bool precedes(candidate a, candidate b) {
    return a.grade != b.grade ? a.grade < b.grade : a.length < b.length;
}

static void push(clipper *ring, candidate added) {
    size_t place = ring->heap_count++;
    for (; place > 0 && precedes(added, ring->heap[(place - 1) / 2]); place = (place - 1) / 2)
        ring->heap[place] = ring->heap[(place - 1) / 2];
    ring->heap[place] = added;
}

static candidate pop(clipper *ring) {
    candidate first = ring->heap[0], last = ring->heap[--ring->heap_count];
    size_t place = 0;
    for (size_t child = 1; child < ring->heap_count; place = child, child = 2 * child + 1) {
        child += child + 1 < ring->heap_count && precedes(ring->heap[child + 1], ring->heap[child]);
        if (!precedes(ring->heap[child], last)) break;
        ring->heap[place] = ring->heap[child];
    }
    ring->heap[place] = last;
    return first;
}

static void consider(clipper *ring, uint32_t index) {
    corner *here = &ring->corners[index];
    luar_xy a = ring->corners[here->before].at, c = ring->corners[here->after].at;
    double bend = orientation(a, here->at, c), dx = c.x - a.x, dy = c.y - a.y;
    grade guess = xy_equal(here->at, c) || xy_equal(a, c) ? REPEATED
                  : bend > 0                              ? EAR
                  : bend == 0                             ? STRAIGHT
                                                          : REFLEX;
    push(ring, (candidate){guess, (float)(dx * dx + dy * dy), index, ++here->version});
}

typedef struct ear_test {
    const corner *corners;
    luar_xy a, b, c;
} ear_test;

static bool is_outside_ear(void *context, uint32_t index) {
    const ear_test *ear = context;
    luar_xy p = ear->corners[index].at;
    if (orientation(ear->c, ear->a, p) < 0 || orientation(ear->a, ear->b, p) < 0 ||
        orientation(ear->b, ear->c, p) < 0)
        return true;
    bool is_cut_off = ear->corners[ear->corners[index].before].after != index;
    /* A hole is joined to the outline by a slit, whose ends are there twice. */
    return is_cut_off || xy_equal(p, ear->a) || xy_equal(p, ear->b) || xy_equal(p, ear->c);
}

static bool is_blocked(const clipper *ring, const corner *tip) {
    ear_test ear = {ring->corners, ring->corners[tip->before].at, tip->at, ring->corners[tip->after].at};
    luar_box box = box_with_point(xy_box(ear.a, ear.b), xy_at(ear.c, 0));
    if (ring->bvh.nodes) return !luar_bvh_query(&ring->bvh, box, is_outside_ear, &ear);
    for (size_t i = 0; i < ring->blocker_count; i++)
        if (!is_outside_ear(&ear, ring->blockers[i].number)) return true;
    return false;
}

/* Twice the polygon's area, along its normal. */
static luar_vec3 area_vector(const luar_vec3 *positions, const uint32_t *corners, size_t count) {
    luar_vec3 sum = vec3_all(0), origin = positions[corners[0]];
    for (size_t i = 2; i < count; i++)
        sum = vec3_add(sum, vec3_cross(vec3_sub(positions[corners[i - 1]], origin),
                                       vec3_sub(positions[corners[i]], origin)));
    return sum;
}

/* Drops the axis that the polygon faces most, and leaves it anticlockwise. */
static bool project(clipper *ring, const luar_vec3 *positions, const uint32_t *corners, uint32_t count) {
    luar_vec3 normal = area_vector(positions, corners, count);
    int facing = fabs(normal.y) > fabs(normal.x);
    facing = fabs(normal.z) > fabs(normal.axis[facing]) ? 2 : facing;
    for (uint32_t i = 0; i < count; i++) {
        luar_vec3 p = vec3_sub(positions[corners[i]], positions[corners[0]]);
        luar_xy at = {p.axis[(facing + 1) % 3], p.axis[(facing + 2) % 3] * copysign(1, normal.axis[facing])};
        ring->corners[i] = (corner){at, (i + count - 1) % count, (i + 1) % count, 0};
    }
    for (uint32_t i = 0; i < count; i++) {
        luar_xy at = ring->corners[i].at;
        if (orientation_at(ring, i) <= 0)
            ring->blockers[ring->blocker_count++] = luar_bvh_item_of(xy_box(at, at), i);
        consider(ring, i);
    }
    luar_error ignored;
    return ring->blocker_count <= MAX_BLOCKERS_WITHOUT_BVH ||
           luar_bvh_build(&ring->bvh, ring->blockers, ring->blocker_count, LUAR_BVH_MAX_LEAF,
                          (luar_effort){.threads = 1}, &ignored);
}

static void set_triangle(uint32_t triangle[3], const uint32_t *corners, size_t a, size_t b, size_t c) {
    triangle[0] = corners[a], triangle[1] = corners[b], triangle[2] = corners[c];
}

static void clip_ears(clipper *ring, const uint32_t *corners, size_t count, uint32_t (*triangles)[3]) {
    for (size_t done = 0; done < count - 2;) {
        candidate best = pop(ring);
        corner *ear = &ring->corners[best.corner];
        if (best.version != ear->version) continue;
        if (best.grade == EAR && is_blocked(ring, ear)) {
            best.grade = BLOCKED;
            push(ring, best);
            continue;
        }
        set_triangle(triangles[done++], corners, ear->before, best.corner, ear->after);
        ear->version++;
        ring->corners[ear->before].after = ear->after;
        ring->corners[ear->after].before = ear->before;
        consider(ring, ear->before);
        consider(ring, ear->after);
    }
}

/* Cuts from the first corner to the third, unless that would fold the halves over each other. */
static void cut_quad(const luar_vec3 *positions, const uint32_t *corners, uint32_t (*triangles)[3]) {
    luar_vec3 a = positions[corners[0]], diagonal = vec3_sub(positions[corners[2]], a);
    size_t from = vec3_dot(vec3_cross(vec3_sub(positions[corners[1]], a), diagonal),
                           vec3_cross(diagonal, vec3_sub(positions[corners[3]], a))) <= 0;
    set_triangle(triangles[0], corners, from, from + 1, from + 2);
    set_triangle(triangles[1], corners, from, from + 2, (from + 3) % 4);
}

bool luar_triangulate(const luar_vec3 *positions, const uint32_t *corners, size_t count,
                      uint32_t (*triangles)[3]) {
    if (count == 3) set_triangle(triangles[0], corners, 0, 1, 2);
    if (count == 4) cut_quad(positions, corners, triangles);
    if (count <= 4) return true;

    /* Each cut takes one candidate from the heap, and adds two. */
    clipper ring = {.corners = luar_allocate(count, sizeof(corner)),
                    .heap = luar_allocate(2 * count, sizeof(candidate)),
                    .blockers = luar_allocate(count, sizeof(luar_bvh_item))};
    bool ok =
        ring.corners && ring.heap && ring.blockers && project(&ring, positions, corners, (uint32_t)count);
    if (ok) clip_ears(&ring, corners, count, triangles);
    luar_bvh_free(&ring.bvh);
    luar_free(ring.corners);
    luar_free(ring.heap);
    luar_free(ring.blockers);
    return ok;
}
