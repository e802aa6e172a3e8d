#include "render/camera.h"

#include "shading/interface.h"

static void generate_viewport_rays(luar_worker *w, ray *rays, const path_state *paths, int vectors,
                                   const vfloat *x, const vfloat *y, const vmask *lanes) {
    const luar_camera *camera = &w->job->camera;
    viewport view = viewport_of(camera, w->job->width, w->job->height);
    luar_vec3 from = vec3_sub(camera->eye, w->shared->world->origin);
    v3 eye = v3_of_vec3(camera->orthographic ? vec3_add(from, eye_to_center(camera)) : from);
    bool has_lens = camera->aperture > 0 && w->shared->is_soft && !camera->orthographic;
    for (int i = 0; i < vectors; i++) {
        v3 offset = viewport_offset(&view, x[i], y[i]), start = camera->orthographic ? offset : v3_all(0);
        if (has_lens) {
            v3 disc = v3_scale(sample_disc(sample_2d(&paths[i].sampler, wide_int(DIM_LENS))),
                               (float)camera->aperture / 2);
            start = v3_along(v3_scale(v3_unit(view.across), disc.x), v3_unit(view.down), disc.y);
        }
        rays[i] = ray_along(v3_add(eye, start), viewport_direction(&view, v3_sub(offset, start)), lanes[i]);
    }
}

static void generate_program_rays(luar_worker *w, ray *rays, const path_state *paths, int vectors,
                                  const vfloat *x, const vfloat *y, const vmask *lanes) {
    tape_rows *rows = &w->chunk.rows;
    float width = (float)w->job->width, height = (float)w->job->height;
    int count = 0;
    for (int i = 0; i < vectors; count += vcount(lanes[i++])) {
        put_row(rows->inputs[0], count, (2 * x[i] - width) / height, lanes[i]);
        put_row(rows->inputs[1], count, (height - 2 * y[i]) / height, lanes[i]);
        put_row(rows->inputs[2], count, wide(width / height), lanes[i]);
    }
    run_on_rows(&w->chunk, w->job->camera.program, count);
    v3 eye = v3_of_vec3(vec3_sub(w->job->camera.eye, w->shared->world->origin));
    for (int i = 0, at = 0; i < vectors; at += vcount(lanes[i++])) {
        v3 start, direction;
        for (int axis = 0; axis < 3; axis++) {
            start.axis[axis] = take_row(rows->outputs[axis], at, lanes[i]);
            direction.axis[axis] = take_row(rows->outputs[3 + axis], at, lanes[i]);
        }
        direction = v3_unit(direction);
        vmask valid = lanes[i] & vless(v3_dot(direction, direction) + v3_dot(start, start), INFINITY);
        rays[i] = ray_along(v3_add(eye, start), direction, valid);
        if (w->job->transparent) add_transparency(w, paths[i].slot, wide(1), lanes[i] & ~valid);
    }
}

/* Compares two rays near the middle of the picture, a pixel apart. If the camera has none there, it is taken
 * to see a radian from the middle to the top. */
static luar_footprint measure_program_pixel(luar_worker *w) {
    tape_rows *rows = &w->chunk.rows;
    float pixel = 2 / (float)w->job->height;
    vstore(rows->inputs[0], wide(pixel / 2));
    vstore(rows->inputs[1], vto_float(vlane_numbers()) * pixel);
    vstore(rows->inputs[2], wide((float)w->job->width / (float)w->job->height));
    run_on_rows(&w->chunk, w->job->camera.program, 2);
    luar_vec3 origins[2], directions[2];
    for (int i = 0; i < 2; i++) {
        origins[i] = vec3(rows->outputs[0][i], rows->outputs[1][i], rows->outputs[2][i]);
        directions[i] = vec3(rows->outputs[3][i], rows->outputs[4][i], rows->outputs[5][i]);
        directions[i] = vec3_scale(directions[i], 1 / vec3_length(directions[i]));
    }
    luar_footprint found = {(float)vec3_length(vec3_sub(origins[1], origins[0])),
                            (float)vec3_length(vec3_sub(directions[1], directions[0]))};
    return isnormal(found.width + found.spread) ? found : (luar_footprint){0, pixel};
}

luar_footprint measure_pixel(luar_worker *w) {
    const luar_camera *camera = &w->job->camera;
    if (camera->program) return measure_program_pixel(w);
    double pixel = vec3_length(camera->down) / w->job->height;
    return camera->orthographic ? (luar_footprint){(float)pixel, 0}
                                : (luar_footprint){0, (float)(pixel / vec3_length(eye_to_center(camera)))};
}

void generate_camera_rays(luar_worker *w, int first, int vectors, const vfloat *x, const vfloat *y,
                          const vmask *lanes) {
    const luar_camera *camera = &w->job->camera;
    ray *rays = &w->wave.rays[first];
    path_state *paths = &w->wave.paths[first];
    (camera->program ? generate_program_rays : generate_viewport_rays)(w, rays, paths, vectors, x, y, lanes);
    luar_footprint pixel = w->shared->pixel;
    for (int i = 0; i < vectors; i++) paths[i].cone = (ray_cone){wide(pixel.width), wide(pixel.spread)};
    if (w->shared->world->media.item_count == 0 || w->shared->mode == LUAR_MODE_FLAT) return;
    for (int i = 0; i < vectors; i++) {
        if (i == 0 || camera->program || camera->orthographic)
            medium_at(&w->chunk, &rays[i].origin, LUAR_HIDDEN_FROM_CAMERA, &paths[i].medium);
        else
            paths[i].medium = paths[0].medium;
    }
}
