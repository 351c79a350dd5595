/* The part of the fixed shader that some techniques do on the CPU. */
#ifndef DC_GL_REPACK_VERTEX_H
#define DC_GL_REPACK_VERTEX_H

#include "gl/job.h"

/* Reads these slots for one vertex of one instance. */
void dc_read_slots(const dc_scene *scene, const dc_draw *draw, const dc_part *part, dc_slots slots,
                   int64_t vertex, uint32_t instance, float values[DC_SLOT_COUNT][4]);

/* Skips if a column of the matrix changes from vertex to vertex. */
bool dc_require_instance_matrix(dc_gl_job *job, const dc_draw *draw, dc_error *error);

/* Skips unless each instance's matrix can be multiplied into the part's beforehand. */
bool dc_require_foldable(dc_gl_job *job, const dc_draw *draw, dc_error *error);

/* Has the technique supply every per-instance input, and multiply the instance's matrix and colour
 * into the part's. Skips where that cannot be done. */
bool dc_fold_instances(dc_gl_job *job, dc_batch *batch, dc_error *error);

/* The matrix in `values` times the part's, in the draw's order: the top of the job's stack. */
const dc_mat4 *dc_model_matrix(dc_gl_job *job, const dc_draw *draw, const dc_part *part,
                               float values[DC_SLOT_COUNT][4]);

typedef struct dc_placed_instance {
    const dc_mat4 *model; /* holds until the next is made */
    float color[4];
} dc_placed_instance;

/* The folded matrix and colour of one instance. */
dc_placed_instance dc_place_instance(dc_gl_job *job, const dc_batch *batch, const dc_part *part,
                                     uint32_t instance);

/* The slots that dc_shape_vertex fills. */
dc_slots dc_shaped_slots(const dc_draw *draw);

/* Puts the product of the vertex's, the instance's and the part's colours in DC_SLOT_COLOR. */
void dc_shape_color(const dc_scene *scene, const dc_draw *draw, const dc_part *part, int64_t vertex,
                    uint32_t instance, float values[DC_SLOT_COUNT][4]);

/* A vertex before any matrix: morphed, and with that colour. */
void dc_shape_vertex(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                     int64_t vertex, uint32_t instance, float values[DC_SLOT_COUNT][4]);

/* Takes normals to the world, though not to unit length. */
dc_mat4 dc_normal_matrix(const dc_draw *draw, const dc_mat4 *model);

#endif
