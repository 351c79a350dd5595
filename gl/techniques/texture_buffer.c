/* A buffer texture of RGBA32F texels, read with texelFetch by gl_InstanceID. */
#include "gl/table.h"
#include "gl/techniques/techniques.h"

static uint32_t table_vectors(const dc_gl *gl) {
    return dc_table_limit(gl, GL_MAX_TEXTURE_BUFFER_SIZE, 1);
}

static const dc_shader_part TABLE = {
    .source = "uniform highp samplerBuffer u_table_texture;\n"
              "uniform int u_first;\n"
              "#define TABLE(i) texelFetch(u_table_texture, u_first + i)\n",
    .feature = DC_GL_TEXTURE_BUFFER,
    .table_vectors = table_vectors,
};

static bool upload(dc_gl_job *job, dc_error *error) {
    job->gl.GenTextures(1, &job->table_texture);
    return dc_table_upload_pages(job, error);
}

static void bind_page(const dc_gl_job *job, GLuint page) {
    job->gl.ActiveTexture(GL_TEXTURE0 + DC_TABLE_UNIT);
    job->gl.BindTexture(GL_TEXTURE_BUFFER, job->table_texture);
    job->gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, page);
}

const dc_technique dc_texture_buffer_technique = {
    .name = "texture-buffer",
    .summary = "a buffer texture indexed by gl_InstanceID",
    .apis = DC_MODERN_APIS,
    .needs = DC_GL_BIT(DC_GL_TEXTURE_BUFFER),
    .shader_part = &TABLE,
    .refine = dc_table_refine,
    .upload = upload,
    .draw = dc_table_draw_pages,
    .bind_page = bind_page,
};
