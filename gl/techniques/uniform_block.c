/* A std140 uniform block indexed by gl_InstanceID, with a buffer bound for each blockful. */
#include "base/memory.h"
#include "gl/repack/repack.h"
#include "gl/table.h"
#include "gl/techniques/techniques.h"

enum {
    MOST_VECTORS = 4096 /* 64 KiB. Some drivers allow gigabytes, and every block is bound whole. */
};

static uint32_t table_vectors(const dc_gl *gl) {
    const uint32_t limit = dc_table_limit(gl, GL_MAX_UNIFORM_BLOCK_SIZE, DC_VECTOR_SIZE);
    return DC_MIN(limit, MOST_VECTORS);
}

static const dc_shader_part TABLE = {
    .source = "layout(std140) uniform Instances { vec4 table[TABLE_VECTORS]; };\n"
              "uniform int u_first;\n"
              "#define TABLE(i) table[u_first + i]\n",
    .table_vectors = table_vectors,
};

/* A buffer shorter than its block is undefined, so the last page that is used is filled up. */
static bool upload(dc_gl_job *job, dc_error *error) {
    return dc_records_extend(job, job->table_vectors, error) && dc_table_upload_pages(job, error);
}

static void bind_page(const dc_gl_job *job, GLuint page) {
    job->gl.BindBufferBase(GL_UNIFORM_BUFFER, 0, page);
}

const dc_technique dc_uniform_block_technique = {
    .name = "uniform-block",
    .summary = "a std140 uniform block indexed by gl_InstanceID",
    .apis = DC_MODERN_APIS,
    .shader_part = &TABLE,
    .refine = dc_table_refine,
    .upload = upload,
    .draw = dc_table_draw_pages,
    .bind_page = bind_page,
};
