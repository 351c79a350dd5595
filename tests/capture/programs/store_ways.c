#include "tests/capture/programs/ways.h"

static GLuint upload_matrices(GLenum target, int count, bool transposed) {
    float matrices[INSTANCES][16];
    fill_matrices(matrices, INSTANCES, transposed);
    return upload(target, matrices, (size_t)count * MATRIX_BYTES);
}

static void draw_block(int stored, bool transposed) {
    const GLuint program =
        use_shader("layout(std140) uniform Places { mat4 w[64]; };", "w[gl_InstanceID] * p");
    bind_mesh();
    glUniformBlockBinding(program, 0, 3);
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, upload_matrices(GL_UNIFORM_BUFFER, stored, transposed));
    draw_mesh(INSTANCES);
}

static void block_size(bool wrong) {
    draw_block(INSTANCES - wrong, false);
}

static void block_values(bool wrong) {
    draw_block(INSTANCES, wrong);
}

static void block_of_vectors(bool wrong) {
    float floats[INSTANCES * 4] = {0};
    for (size_t i = 0; i < INSTANCES; i++) {
        float *element = &floats[i * (wrong ? 3 : 4)];
        element[0] = (float)i - 5.5F;
        element[1] = element[2] = 1;
    }
    use_shader("layout(std140, binding = 0) uniform B { vec3 q[12]; } b;",
               "p + vec4(b.q[gl_InstanceID], 0)");
    bind_mesh();
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, upload(GL_UNIFORM_BUFFER, floats, sizeof floats));
    draw_mesh(INSTANCES);
}

static void block_of_structs(bool wrong) {
    use_shader("struct S { vec4 a; vec4 b; vec4 c; vec4 d; };"
               "layout(std140, binding = 0) uniform B { S items[8]; };",
               "p + items[gl_InstanceID].d");
    bind_mesh();
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, upload_matrices(GL_UNIFORM_BUFFER, INSTANCES, false));
    draw_mesh(wrong ? 9 : 8);
}

static void block_of_a_camera(bool wrong) {
    use_shader("layout(std140, binding = 1) uniform Camera { mat4 a; mat4 b; };", "a * b * p");
    bind_mesh();
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, upload_matrices(GL_UNIFORM_BUFFER, INSTANCES, false),
                      256, wrong ? MATRIX_BYTES : 2 * MATRIX_BYTES);
    draw_mesh(1);
}

static void uniform_array(bool wrong) {
    float matrices[INSTANCES][16];
    fill_matrices(matrices, INSTANCES, wrong);
    const GLuint program = use_shader("uniform mat4 w[6];", "w[gl_InstanceID] * p");
    bind_mesh();
    for (int first = 0; first < INSTANCES; first += 6) {
        glUniformMatrix4fv(glGetUniformLocation(program, "w"), 6, GL_FALSE, matrices[first]);
        draw_mesh(6);
    }
}

static void storage_buffer(bool wrong) {
    use_shader(
        "struct S { mat4 w; }; layout(std430, binding = 2) readonly buffer B { S items[]; };",
        "items[gl_InstanceID].w * p");
    bind_mesh();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2,
                     upload_matrices(GL_SHADER_STORAGE_BUFFER, INSTANCES - wrong, false));
    draw_mesh(INSTANCES);
}

static void texture_buffer(bool wrong) {
    use_shader("layout(binding = 2) uniform samplerBuffer t;\n"
               "mat4 place() { int i = gl_InstanceID * 4; mat4 w = mat4(texelFetch(t, i),"
               "texelFetch(t, i + 1), texelFetch(t, i + 2), texelFetch(t, i + 3)); return w; }",
               "place() * p");
    bind_mesh();
    GLuint texture;
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &texture);
    glTextureBuffer(texture, GL_RGBA32F,
                    upload_matrices(GL_TEXTURE_BUFFER, INSTANCES - wrong, false));
    glBindTextureUnit(2, texture);
    draw_mesh(INSTANCES);
}

const way store_ways[] = {
    {"block-size", block_size, "uniform-block-short", STAGE_CORE},
    {"block-values", block_values, "matrix-transposed", STAGE_ES},
    {"block-of-vectors", block_of_vectors, "uniform-block-padding", STAGE_CORE},
    {"block-of-structs", block_of_structs, "instance-count", STAGE_CORE},
    {"block-of-a-camera", block_of_a_camera, "uniform-block-short", STAGE_CORE},
    {"uniform-array", uniform_array, "matrix-transposed", STAGE_CORE},
    {"storage-buffer", storage_buffer, "instance-buffer-short", STAGE_CORE},
    {"texture-buffer", texture_buffer, "instance-buffer-short", STAGE_CORE},
    {0},
};
