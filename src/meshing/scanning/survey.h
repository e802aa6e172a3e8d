/* A first look at a solid. It measures it, and finds points on each of its parts, however small. The mesh
 * must later pass by all those points, so that no part falls between the lines of the grid. */
#ifndef LUAR_MESHING_SURVEY_H
#define LUAR_MESHING_SURVEY_H
#include "meshing/progress.h"
#include "meshing/scanning/scanner.h"

typedef struct luar_solid_survey {
    luar_crossings samples; /* none if the solid is empty; the caller frees them */
    luar_box bounds;        /* of the samples, in the shape's coordinates */
    double volume, area;    /* estimates; 0 if only aimed lines found the solid */
} luar_solid_survey;

/* `survey` begins as zeros. */
bool luar_survey_solid(luar_scanner *scanner, luar_solid_survey *survey, luar_meshing_stage stage,
                       luar_error *error);
#endif
