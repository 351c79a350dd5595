/* Instances on their way to GL, and the calls that draw them. */
#ifndef DC_TESTS_CAPTURE_ORCHARD_BATCHES_H
#define DC_TESTS_CAPTURE_ORCHARD_BATCHES_H

#include "tests/capture/orchard/orchard.h"

enum {
    LIGHTS_BINDING,
    TINTS_BINDING,
    MODELS_UNIT = 7
};

typedef struct batch {
    const instance *instances;
    int count;
    GLuint array, buffer, spare_buffer, spare_texture;
} batch;

void upload_meshes(const meshes *all);
void fill_batch(batch *group, const instance *instances, int count);
void draw_batch(const batch *group, const part *parts, int part_count);

#endif
