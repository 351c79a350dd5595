/* A GL program that really makes the mistakes, in its own calls. It shares nothing with
 * scene/mistakes/, so it checks that those are what real bugs do. */
#ifndef DC_TESTS_DIAGNOSIS_PROGRAM_H
#define DC_TESTS_DIAGNOSIS_PROGRAM_H

#include "gl/context.h"
#include "tests/diagnosis/world.h"

/* How the program is written. With no bug, none of it changes the picture. */
typedef struct habits {
    uint32_t index_size;   /* widened where the indices need it */
    bool global_indices;   /* the base vertex is added into them */
    bool shared_meshes;    /* all models in one vertex and one index buffer */
    bool shared_instances; /* all instances in one buffer */
    bool interleaved;      /* each instance's colour follows its matrix */
    uint32_t form;         /* which of a bug's natural forms it has */
    uint32_t only_model;   /* the one whose drawing has the bug; MOST_MODELS for all */
} habits;

habits habits_from_seed(uint64_t seed, const world *scene);

/* `bug` is a mistake's id, one of OTHER_BUGS, or "". */
bool program_draw(dc_gl_context *context, const world *scene, habits style, const char *bug,
                  dc_image *image, dc_error *error);

/* Bugs that are none of the known mistakes, so that naming one would be wrong. */
#define OTHER_BUGS "camera-shifted", "too-dark", "instances-shuffled"

#endif
