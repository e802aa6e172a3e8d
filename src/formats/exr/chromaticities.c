/* Converts from a file's primaries, such as those of ACES, to sRGB's, with Bradford's adaptation of white. */
#include "formats/exr/reader.h"

static const exr_attr_chromaticities_t SRGB = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
static const luar_affine XYZ_TO_CONES = {
    {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};

static luar_vec3 cones_of(double x, double y) {
    return affine_direction(&XYZ_TO_CONES, vec3(x, y, 1 - x - y));
}

/* From RGB to the responses of the cones, as shares of their responses to white. */
static luar_affine to_adapted_cones(const exr_attr_chromaticities_t *space) {
    luar_vec3 white = cones_of(space->white_x, space->white_y);
    luar_affine adapt = luar_affine_scaling(vec3(1 / white.x, 1 / white.y, 1 / white.z));
    luar_affine primaries =
        luar_affine_frame(cones_of(space->red_x, space->red_y), cones_of(space->green_x, space->green_y),
                          cones_of(space->blue_x, space->blue_y), vec3_all(0));
    luar_affine inverse = luar_affine_inverse(&primaries);
    luar_affine balance = luar_affine_scaling(affine_direction(&inverse, white));
    luar_affine to_cones = luar_affine_multiply(&primaries, &balance);
    return luar_affine_multiply(&adapt, &to_cones);
}

bool luar_exr_find_conversion(const exr_reader *reader, luar_affine *to_srgb) {
    exr_attr_chromaticities_t space;
    if (reader->request.keeps_primaries || !reader->layer.is_color ||
        reader->library.exr_attr_get_chromaticities(reader->context, reader->layer.part, "chromaticities",
                                                    &space) != EXR_ERR_SUCCESS)
        return false;
    luar_affine from_file = to_adapted_cones(&space), from_srgb = to_adapted_cones(&SRGB);
    luar_affine from_cones = luar_affine_inverse(&from_srgb);
    *to_srgb = luar_affine_multiply(&from_cones, &from_file);
    double change = 0;
    for (int i = 0; i < 9; i++) change += fabs(to_srgb->m[i / 3][i % 3] - (i / 3 == i % 3));
    return isfinite(change) && change > 0.01; /* less comes of rounding sRGB's own */
}
