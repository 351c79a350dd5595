/* The instances that the report outlines for a finding. */
#ifndef DC_RESULTS_OUTLINES_H
#define DC_RESULTS_OUTLINES_H

#include "ref/render.h"

#include <jansson.h>

/* A result's details, by which the page outlines these instances of the scene. NULL if memory runs
 * out. */
json_t *dc_outlines_json(const dc_scene *scene, const dc_pixel_id *instances, size_t count,
                         const char *problem);

#endif
