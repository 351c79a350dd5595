/* A scene made ready for bounding: its parts in one list, and boxes around their vertices. */
#ifndef DC_REF_BOUNDS_MODEL_H
#define DC_REF_BOUNDS_MODEL_H

#include "base/pool.h"
#include "ref/bounds/tolerance.h"
#include "scene/assembly.h"
#include "scene/element.h"

/* So many of a part's primitives share a box. */
#define DC_CLUSTER_PRIMITIVES 32U

/* Around positions as they are fetched. */
typedef struct dc_extent {
    float low[4], high[4];
    float morph_reach; /* the largest component of any displacement */
} dc_extent;

typedef struct dc_model_part {
    const dc_draw *draw;
    const dc_part *part;
    dc_assembly assembly;
    bool rigid;              /* one matrix serves all of an instance's vertices */
    bool boxed;              /* it is rigid, and its extents hold for every instance */
    uint64_t first_instance; /* numbered through all parts */
    size_t first_cluster;
    dc_extent extent;
} dc_model_part;

typedef struct dc_model {
    const dc_scene *scene;
    dc_tolerance tolerance;
    dc_model_part *parts; /* in draw order, and then one that marks the end */
    uint32_t part_count;
    dc_extent *clusters; /* NULL until dc_model_measure */
} dc_model;

/* Free it even on failure. */
bool dc_model_create(dc_model *model, const dc_scene *scene, const dc_precision *precision,
                     dc_error *error);
void dc_model_free(dc_model *model);

/* Works out the extents, unless it has. */
bool dc_model_measure(dc_model *model, dc_pool *pool, dc_error *error);

static inline uint64_t dc_model_instance_count(const dc_model *model) {
    return model->parts[model->part_count].first_instance;
}

/* The part that holds an instance, which is numbered through all parts. */
uint32_t dc_model_part_of(const dc_model *model, uint64_t instance);

/* One run of the vertex shader. */
typedef struct dc_invocation {
    const dc_scene *scene;
    const dc_model_part *part;
    uint32_t instance;
    int64_t vertex;
} dc_invocation;

/* As dc_element_read, and quicker for what most scenes hold. */
static inline bool dc_invocation_read(const dc_invocation *at, dc_slot slot, float value[4]) {
    const dc_attribute *attribute = &at->part->draw->attributes[slot];
    const dc_part *part = at->part->part;
    const int64_t element = attribute->divisor == 1
                                ? (int64_t)at->instance + part->base_instance
                                : dc_element_index(attribute, part, at->vertex, at->instance);
    if (attribute->enabled && attribute->type == DC_FLOAT && element >= 0) {
        const dc_bytes *buffer = &at->scene->buffers[attribute->buffer];
        const uint64_t start = (uint64_t)element * attribute->stride;
        if (attribute->offset <= buffer->size &&
            start + attribute->components * sizeof(float) <= buffer->size - attribute->offset) {
            /* Buffers are padded, so four floats can always be read. */
            memcpy(value, buffer->data + attribute->offset + start, 4 * sizeof(float));
            for (uint32_t i = attribute->components; i < 4; i++) {
                value[i] = i == 3 ? 1 : 0;
            }
            return true;
        }
    }
    return dc_element_read(at->scene, attribute, element, value);
}

#endif
