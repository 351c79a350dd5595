/* A std430 shader storage buffer indexed by gl_InstanceID. */
#include "gl/table.h"
#include "gl/techniques/techniques.h"

/* A driver may offer storage buffers to fragment and compute shaders only. */
static uint32_t table_vectors(const dc_gl *gl) {
    return dc_gl_integer(gl, GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) > 0
               ? dc_table_limit(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE, DC_VECTOR_SIZE)
               : 0;
}

static const dc_shader_part TABLE = {
    .source = "layout(std430) buffer Instances { vec4 table[]; };\n"
              "uniform int u_first;\n"
              "#define TABLE(i) table[u_first + i]\n",
    .feature = DC_GL_STORAGE_BUFFER,
    .table_vectors = table_vectors,
};

static void bind_page(const dc_gl_job *job, GLuint page) {
    job->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, page);
}

const dc_technique dc_storage_buffer_technique = {
    .name = "storage-buffer",
    .summary = "a shader storage buffer indexed by gl_InstanceID",
    .apis = DC_MODERN_APIS,
    .needs = DC_GL_BIT(DC_GL_STORAGE_BUFFER),
    .shader_part = &TABLE,
    .refine = dc_table_refine,
    .upload = dc_table_upload_pages,
    .draw = dc_table_draw_pages,
    .bind_page = bind_page,
};
