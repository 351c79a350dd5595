/* A small scene on which every mistake shows, and short cuts for trying them. Needs the scratch
 * folder. */
#ifndef DC_TESTS_SAMPLE_SCENES_H
#define DC_TESTS_SAMPLE_SCENES_H

#include "compare/diagnosis.h"
#include "scene/mistakes/mistake.h"

/* Writes sample.json: two lit, culled meshes with shared vertices, parts of unequal size with
 * their own matrices, more than 256 vertices in one, and instances of uneven scale. */
const char *write_sample_scene(void);

/* The mistake, as --mistake names it, in all draws. */
dc_mistaken make_mistake(const dc_scene *scene, const char *name);

/* The verdict's diagnosis, on one thread. */
dc_diagnosis diagnose_image(const dc_scene *scene, const dc_image *image,
                            dc_verdict_options options);

/* The mean of four of the reference's pictures, each moved by part of a pixel. */
dc_image multisampled_image(const dc_scene *scene);

#endif
