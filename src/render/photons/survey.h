/* Traces the camera rays that a luar_photon_view is made from. They add nothing to the picture or the ray
 * counts. */
#ifndef LUAR_PHOTON_SURVEY_H
#define LUAR_PHOTON_SURVEY_H
#include "render/photons/view.h"
#include "render/worker.h"

/* The view's array has room for LUAR_MOST_VIEW_POINTS. */
void find_view_points(luar_worker *w, luar_photon_view *view) KERNEL(find_view_points);
/* Takes one full path for each ray. */
void measure_view_brightness(luar_worker *w, luar_photon_view *view) KERNEL(measure_view_brightness);
#endif
