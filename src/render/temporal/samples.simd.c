/* Tone maps a row of samples, finds where each was in the last frame, and what the history shows there. */
#include "formats/srgb_level.h"
#include "render/temporal/rows.h"

#include <string.h>

luar_tone_mapper apply_tone_map KERNEL(apply_tone_map);

#define NO_HISTORY 1e12F
/* An error counts so many times where a ghost is to be expected: where an object has just left, and in its
 * reflection. Against a busy background, colours alone would not tell. */
#define SUSPICION 24.0F
#define TRAIL_SPEED 1.0F /* pixels in a frame */

static void read_colors(const luar_image *image, int y, const sample_row *row) {
    enum { PIECE = 256 };
    alignas(64) float rgba[4 * PIECE] = {0};
    const luar_image piece = {PIECE, 1, rgba, {0}};
    for (int first = 0; first < image->width; first += PIECE) {
        int count = image->width - first < PIECE ? image->width - first : PIECE;
        memcpy(rgba, image->rgba + 4 * ((size_t)y * (size_t)image->width + (size_t)first),
               (size_t)count * sizeof(float[4]));
        apply_tone_map(&image->tone_map, rgba, (size_t)count);
        for (int x = 0; x < count; x += LANES) {
            v3 light = v3_from_record(load_pixels(&piece, x, 0));
            v3 levels = v3_of(srgb_level(vclamp(light.x, 0, 1)), srgb_level(vclamp(light.y, 0, 1)),
                              srgb_level(vclamp(light.z, 0, 1)));
            store_v3(row->color, first + x, levels);
            vstore(row->color_square + first + x, v3_dot(levels, levels));
        }
    }
}

/* A point in a view's coordinates, which are homogeneous so that the sky has them too. */
typedef struct view_point {
    v3 place;
    vfloat w;
} view_point;

INLINE view_point point_at(const luar_upscaling *job, vfloat u, vfloat v, vfloat distance) {
    v3 ahead = v3_from(job->axes[2]);
    if (job->frame->camera.orthographic)
        return (view_point){
            v3_of(u, v, 1 + vselect(vless(distance, LUAR_SKY_DISTANCE), distance, 0) / v3_length(ahead)),
            wide(1)};
    v3 direction = v3_along(v3_along(ahead, v3_from(job->axes[0]), u), v3_from(job->axes[1]), v);
    return (view_point){v3_of(u, v, 1), v3_length(direction) / distance};
}

INLINE v3 reproject(const luar_reprojection *by, const view_point *point) {
    return v3_along(v3_transform_vector(by->to_last, point->place),
                    v3_of(by->to_last[0][3], by->to_last[1][3], by->to_last[2][3]), point->w);
}

static const luar_reprojection *find_motion(const luar_upscaling *job, int32_t object) {
    size_t low = 0, count = job->frame->motion_count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (job->of_objects[middle].object < object)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && job->of_objects[low].object == object ? &job->of_objects[low] : NULL;
}

/* Goes through the objects of a vector of samples that have changed. `lanes` are those of the one in hand. */
typedef struct object_walk {
    vint objects;
    vmask rest, lanes;
} object_walk;

INLINE object_walk walk_of(vint objects) { return (object_walk){objects, vint_less(0, objects), no_lanes()}; }

INLINE const luar_reprojection *next_change(const luar_upscaling *job, object_walk *walk) {
    while (job->frame->motion_count > 0 && vany(walk->rest)) {
        int32_t object;
        walk->lanes = take_matching_lanes(&walk->rest, walk->objects, &object);
        const luar_reprojection *own = find_motion(job, object);
        if (own) return own;
    }
    return NULL;
}

INLINE vmask have_changed(const luar_upscaling *job, vint objects) {
    vmask changed = no_lanes();
    for (object_walk walk = walk_of(objects); next_change(job, &walk);) changed |= walk.lanes;
    return changed;
}

/* Where some samples were in the last frame. */
typedef struct motions {
    vfloat pixels[2];
    vmask were_in_view, have_changed;
    vmask leave_trail; /* they have been replaced, or move too fast for their outline to hide what they
                          uncover */
} motions;

INLINE void project(const luar_upscaling *job, v3 last, vfloat u, vfloat v, motions *found) {
    vfloat perspective = job->frame->camera.orthographic ? wide(1) : 1 / last.z;
    vfloat last_u = last.x * perspective, last_v = last.y * perspective;
    found->pixels[0] = (vclamp(last_u, -1, 1) - u) * (float)job->width;
    found->pixels[1] = (vclamp(last_v, -1, 1) - v) * (float)job->height;
    found->were_in_view = vgreater(perspective, 0) & vless(vabs(last_u), 0.5F) & vless(vabs(last_v), 0.5F);
}

/* `u` and `v` are measured from the middle of the picture, in its width and height. */
INLINE motions find_motions(const luar_upscaling *job, vfloat u, vfloat v, vfloat distance, vint objects) {
    motions found = {.were_in_view = ~no_lanes()};
    if (job->frame->has_own_rays) {
        found.leave_trail = found.have_changed = have_changed(job, objects);
        return found;
    }
    view_point point = point_at(job, u, v, distance);
    v3 last = reproject(&job->of_camera, &point);
    project(job, last, u, v, &found);
    object_walk walk = walk_of(objects);
    for (const luar_reprojection *own; (own = next_change(job, &walk));) {
        last = v3_select(walk.lanes, reproject(own, &point), last);
        found.have_changed |= walk.lanes;
        if (own->is_replaced) found.leave_trail |= walk.lanes;
    }
    if (!vany(found.have_changed)) return found;
    vfloat of_camera[2] = {found.pixels[0], found.pixels[1]};
    project(job, last, u, v, &found);
    vfloat of_object[2] = {found.pixels[0] - of_camera[0], found.pixels[1] - of_camera[1]};
    found.leave_trail |= vgreater(speed_of(of_object), TRAIL_SPEED);
    return found;
}

/* The history at a point, interpolated linearly. */
typedef struct history_point {
    v3 color, slope_x, slope_y;
    vmask leaves_trail;
} history_point;

INLINE history_point look_up(const luar_upscaling *job, vfloat x, vfloat y) {
    x = vclamp(x, 0, (float)job->width - 1);
    y = vclamp(y, 0, (float)job->height - 1);
    vint column = vtruncate(x), row = vtruncate(y);
    vrecord upper = vfetch(job->last, sizeof(uint32_t), row * job->stride + column),
            lower = vfetch(job->last + job->stride, sizeof(uint32_t), row * job->stride + column);
    v3 upper_left = unpack_levels((vint)upper.x),
       upper_rise = v3_sub(unpack_levels((vint)upper.y), upper_left),
       lower_left = unpack_levels((vint)lower.x),
       lower_rise = v3_sub(unpack_levels((vint)lower.y), lower_left);
    vfloat share_x = x - vto_float(column), share_y = y - vto_float(row);
    v3 above = v3_along(upper_left, upper_rise, share_x), below = v3_along(lower_left, lower_rise, share_x);
    return (history_point){
        v3_mix(above, below, share_y), v3_mix(upper_rise, lower_rise, 0.5F),
        v3_along(v3_sub(lower_left, upper_left), v3_sub(lower_rise, upper_rise), 0.5F),
        vflagged((vint)upper.x | (vint)upper.y | (vint)lower.x | (vint)lower.y, LEAVES_TRAIL)};
}

static void compare_with_history(const luar_upscaling *job, int y, const sample_row *row) {
    const luar_temporal_frame *frame = job->frame;
    float width = (float)frame->image->width, height = (float)frame->image->height, stagger = stagger_of(job);
    for (int x = 0; x < frame->image->width; x += LANES) {
        vint columns = vlane_numbers() + x;
        vfloat across = vto_float(columns) + (0.5F + frame->jitter.x + stagger * JITTER_STAGGER((float), y)),
               down = (float)y + 0.5F + frame->jitter.y - stagger * JITTER_STAGGER(vto_float, columns);
        vfloat u = across * (1 / width) - 0.5F, v = down * (1 / height) - 0.5F;
        vrecord hit = load_pixels(frame->hits, x, y);
        /* What a flat mirror or a pane shows moves as if it lay that much further on. */
        motions moved = find_motions(job, u, v, vfma(hit.z, vmin(hit.w, 1), hit.x), vtruncate(hit.y));
        history_point was = look_up(job, vfma(u + 0.5F, (float)job->width, moved.pixels[0] - 0.5F),
                                    vfma(v + 0.5F, (float)job->height, moved.pixels[1] - 0.5F));
        v3 residual = v3_sub(load_v3(row->color, x), was.color);
        store_v3(row->history, x, was.color);
        vstore(row->history_square + x, v3_dot(was.color, was.color));
        vmask mirrors_change = have_changed(job, vtruncate(hit.w) - 1),
              is_suspect = mirrors_change | (was.leaves_trail & ~moved.have_changed);
        vfloat error = v3_dot(residual, residual) * vselect(is_suspect, SUSPICION, 1);
        vstore(row->error + x, vselect(moved.were_in_view, error, NO_HISTORY));
        vstore(row->leaves_trail + x, vselect(moved.leave_trail | mirrors_change, 1, 0));
        store_v3(row->slopes, x,
                 v3_of(v3_dot(was.slope_x, was.slope_x), v3_dot(was.slope_x, was.slope_y),
                       v3_dot(was.slope_y, was.slope_y)));
        vmask is_distorted = vgreater(hit.z, 0) & vequal(hit.w, 0);
        vstore(row->is_distorted + x, vselect(is_distorted, 1, 0));
        vstore(row->drift[0] + x, vselect(is_distorted, v3_dot(was.slope_x, residual), 0));
        vstore(row->drift[1] + x, vselect(is_distorted, v3_dot(was.slope_y, residual), 0));
        for (int i = 0; i < 2; i++) vstore(row->motion[i] + x, moved.pixels[i]);
        vstore(row->distance + x, hit.x);
    }
}

void read_samples(const luar_upscaling *job, int y, const sample_row *row) {
    read_colors(job->frame->image, y, row);
    if (job->has_history)
        compare_with_history(job, y, row);
    else
        for (int x = 0; x < job->frame->image->width; x += LANES) vstore(row->error + x, wide(NO_HISTORY));
}
