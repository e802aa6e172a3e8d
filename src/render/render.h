/* Draws a picture of a world. */
#ifndef LUAR_RENDER_H
#define LUAR_RENDER_H
#include "base/tiling.h"
#include "formats/images/tone_map.h"
#include "render/film/jitter.h"
#include "scene/world.h"
#include "shading/lights/light.h"
#include "shading/lights/sky_survey.h"

enum {
    LUAR_MAX_DEPTH = 256,
    LUAR_DEFAULT_DEPTH = 12,
    LUAR_DEFAULT_PATH_DEPTH = 64, /* Russian roulette ends paths long before, except among white surfaces */
    LUAR_FREE_GLASS_VERTICES = 128,
    LUAR_MAX_SAMPLES = 1 << 20,
};

typedef enum luar_mode { LUAR_MODE_FLAT, LUAR_MODE_WHITTED, LUAR_MODE_PATH } luar_mode;

/* How a sample is weighed by its distance from the centre of its pixel. */
typedef enum luar_filter { LUAR_FILTER_GAUSSIAN, LUAR_FILTER_BOX } luar_filter;

/* What the first surface is, in place of how it looks. Where there is none, each gives 0. */
typedef enum luar_pass {
    LUAR_PASS_PICTURE,
    LUAR_PASS_DEPTH,  /* the distance along the ray */
    LUAR_PASS_NORMAL, /* the shading normal in the world, turned towards the eye */
    LUAR_PASS_ALBEDO,
    LUAR_PASS_OBJECT,  /* the slot's number, plus 1 */
    LUAR_PASS_ELEMENT, /* see element_number */
    /* For the denoiser: the scene under white ambient light alone, which is the albedo of what mirrors and
     * glass show too. Its alpha varies with the normals of those surfaces. */
    LUAR_PASS_GUIDE,
} luar_pass;

/* A mean of distances or of numbers would mean nothing, so these passes take one surface at a pixel's centre.
 */
static inline bool luar_pass_is_point_sampled(luar_pass pass) {
    return pass == LUAR_PASS_DEPTH || pass == LUAR_PASS_OBJECT || pass == LUAR_PASS_ELEMENT;
}

/* A second picture, an arbitrary output variable, that the same samples fill. */
typedef enum luar_aov {
    LUAR_AOV_NONE,
    /* Of each pixel's first sample: the distance to its first hit; that hit's object, as in its pass; how
     * much further most of its light has come, by way of mirrors and glass; and 0 if the surface is curved,
     * or else 1 plus the object at the end of that way. A ray that misses goes LUAR_SKY_DISTANCE. */
    LUAR_AOV_HITS,
    LUAR_AOV_MOMENTS, /* the mean square of the samples' mean channel, and how many there are */
} luar_aov;
#define LUAR_SKY_DISTANCE 1e18F

/* The picture's outer edges lie on a rectangle in space. */
typedef struct luar_camera {
    luar_vec3 eye;
    luar_vec3 corner, across, down; /* top left, and the whole top and left edges */
    /* Rays leave the rectangle itself, all in the direction from the eye to its centre. */
    bool orthographic;
    double aperture; /* the lens's diameter; the rectangle is what is in focus */
    /* When set, takes x and y (y from -1 at the bottom to 1, x to the same scale) and the aspect ratio, and
     * gives an origin, measured from the eye, and a direction. A direction of zero draws nothing. */
    const luar_program *program;
} luar_camera;

/* Surfaces fade from `start` on, at first towards `color`, and have the blurred sky's colour `range`
 * further away. */
typedef struct luar_fog {
    double start, range; /* a range of 0 is no fog */
    bool has_color;
    luar_vec3 color;
} luar_fog;

typedef struct luar_render_job {
    int width, height;
    luar_mode mode;
    int samples; /* 0 adapts */
    /* To refine a picture that is not transparent: `rgba` holds the mean of this many, and `samples` are
     * added. */
    int first_sample;
    int depth;
    int free_glass_vertices; /* on paths up to this long, glass does not count towards `depth` */
    luar_filter filter;
    uint32_t seed;
    luar_effort effort;
    bool transparent, exact;
    double time; /* for hit.time */
    double
        noise; /* at which adaptive sampling stops, as a share of the range of a screen; 0 for the default */
    luar_tone_map tone_map; /* through which that noise is judged */
    double seconds;         /* stop after about so long; 0 for no limit */
    bool hurried;           /* a frame of a moving picture: Whitted's mode gives up more of its faint rays */
    bool no_photons;        /* caustics are left to plain path tracing */
    luar_pass pass;         /* any but the picture itself ignores `mode` */
    luar_jitter jitter;

    luar_aov aov;
    float *aov_rgba;        /* like `rgba`, if there is that... */
    void *take_aov_context; /* ...and else for `take_tile` */

    /* To keep what path mode learns for later pictures: all zeros, or from an earlier picture of this scene.
     */
    struct luar_learning *learning;
    int planned_samples; /* in each pixel of all the pictures that it will serve */

    luar_camera camera;
    const luar_light *lights;
    size_t light_count;
    luar_vec3 sky;
    const luar_program *sky_program; /* replaces `sky` when set */
    luar_sky_survey *sky_survey;     /* with a program: empty, or from an earlier render of the same tape */
    bool has_ambient;                /* else it is the sky's mean */
    luar_vec3 ambient;
    luar_fog fog;

    /* Called often, on the calling thread, with the share that is done. Returning false stops the render. */
    bool (*progress)(void *context, double done);
    void *progress_context;

    /* Motion blur, if there are any `instants`: see render/shutter.h. Between passes over the picture, on the
     * calling thread, `pose` is given a share of the shutter's time. It sets this job's camera and lights,
     * and changes and prepares the world without moving its origin. Returning false stops the render. */
    int instants;
    bool (*pose)(void *context, double share);
    void *pose_context;

    /* For a render without `rgba`, which then holds only the tiles that it is still drawing. */
    luar_tile_callback *take_tile;
    void *take_context;
    int shard, shards; /* it draws only one shard's tiles, if there are any shards; see luar_tiling */
} luar_render_job;

typedef struct luar_render_stats {
    uint64_t eye, eye_hits, reflect, refract, shadow;
    bool stopped;   /* by `progress` or as `timed_out`; the picture holds what was drawn until then */
    bool timed_out; /* before every pixel had been sampled */
    bool is_blank;  /* all that was drawn is like `first_pixel` */
    float first_pixel[4];
    double noisy_share; /* of the pixels, which adaptive sampling left well above its target */
    double photon_seconds, sky_seconds;
} luar_render_stats;

luar_tiling luar_render_tiling(const luar_render_job *job);
/* Fills `rgba`: linear, not premultiplied, top row first. The world is prepared and every program has
 * a tape. */
bool luar_render_world(const luar_world *world, const luar_render_job *job, float *rgba,
                       luar_render_stats *stats, luar_error *error);
#endif
