/* A uniform array indexed by gl_InstanceID, loaded with glUniform4fv for each batch of instances
 * that fits the driver's limit. */
#include "base/memory.h"
#include "gl/table.h"
#include "gl/techniques/techniques.h"

enum {
    /* The shader's other uniforms, and room for the driver's own constants. */
    RESERVED_VECTORS = DC_MAX_LIGHT_VECTORS + 47,
    /* Some compilers take long over a larger array. */
    MOST_VECTORS = 4096
};

static uint32_t table_vectors(const dc_gl *gl) {
    const uint32_t limit = dc_table_limit(gl, GL_MAX_VERTEX_UNIFORM_COMPONENTS, 4);
    return limit < RESERVED_VECTORS + DC_SLOT_COUNT
               ? 0
               : DC_MIN(limit, MOST_VECTORS) - RESERVED_VECTORS;
}

static const dc_shader_part TABLE = {
    .source = "uniform vec4 u_table[TABLE_VECTORS];\n"
              "#define TABLE(i) u_table[i]\n",
    .table_vectors = table_vectors,
};

static uint64_t load(dc_gl_job *job, const dc_batch *batch, uint64_t first, uint64_t wanted) {
    const void *vectors = job->scene->buffers[job->records].data + first * DC_VECTOR_SIZE;
    const uint64_t count = DC_MIN(wanted, job->table_vectors);
    job->gl.Uniform4fv(batch->shader->uniforms[DC_UNIFORM_TABLE], (GLsizei)count, vectors);
    return count;
}

static void draw(dc_gl_job *job, dc_batch *batch) {
    dc_table_draw(job, batch, load);
}

const dc_technique dc_uniform_array_technique = {
    .name = "uniform-array",
    .summary = "a uniform array indexed by gl_InstanceID, in batches within the driver's limit",
    .apis = DC_MODERN_APIS,
    .shader_part = &TABLE,
    .refine = dc_table_refine,
    .draw = draw,
};
