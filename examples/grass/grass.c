/* Each `makes(...)` is a bug that real renderers have had. None is a GL error. */
#include "grass.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>

#define makes(which) (state->mistake == (which))

enum {
    POSITION,
    NORMAL,
    COLOR,
    INSTANCE, /* four locations */
    ODD_TUFT = 123,
    FIRST_BATCH = 200
};

static void add_shader(GLuint program, GLenum stage, const char *source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *const[]){"#version 330 core\n", source}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void create_program(grass *state) {
    char source[1024];
    snprintf(source, sizeof source,
             "layout(location = 0) in vec3 a_position;\n"
             "layout(location = 1) in vec3 a_normal;\n"
             "layout(location = 2) in vec3 a_color;\n"
             "layout(location = 3) in mat4 a_instance;\n"
             "uniform mat4 u_camera, u_part;\n"
             "out vec3 v_color;\n"
             "void main() {\n"
             "    gl_Position = %s * u_part * vec4(a_position, 1);\n"
             "    vec3 normal = normalize(%s(mat3(a_instance))%s * a_normal);\n"
             "    v_color = a_color * (0.55 + 0.45 * dot(normal, vec3(0.36, 0.8, 0.48)));\n"
             "}\n",
             makes(MULTIPLY_ORDER) ? "a_instance * u_camera" : "u_camera * a_instance",
             makes(NORMAL_MATRIX) ? "" : "transpose(inverse", makes(NORMAL_MATRIX) ? "" : ")");
    state->program = glCreateProgram();
    add_shader(state->program, GL_VERTEX_SHADER, source);
    add_shader(state->program, GL_FRAGMENT_SHADER,
               "in vec3 v_color;\n"
               "out vec4 color;\n"
               "void main() { color = vec4(v_color, 1); }\n");
    glLinkProgram(state->program);
}

static void upload(GLenum target, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

static void upload_vertices(const grass *state) {
    upload(GL_ARRAY_BUFFER, state->field.vertices,
           (size_t)state->field.vertex_count * sizeof(vertex));
    const size_t offsets[] = {offsetof(vertex, position), offsetof(vertex, normal),
                              offsetof(vertex, color)};
    for (GLuint location = POSITION; location <= COLOR; location++) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, sizeof(vertex),
                              (void *)offsets[location]);
    }
    glVertexAttribDivisor(COLOR, makes(DIVISOR_LEAKED));
}

static void upload_indices(grass *state) {
    const meadow *field = &state->field;
    if (!makes(INDEX_OVERFLOW)) {
        upload(GL_ELEMENT_ARRAY_BUFFER, field->indices,
               (size_t)field->index_count * sizeof(uint16_t));
        state->index_size = makes(INDEX_TYPE) ? sizeof(uint32_t) : sizeof(uint16_t);
        return;
    }
    uint8_t bytes[MOST_INDICES];
    for (int i = 0; i < field->index_count; i++) {
        bytes[i] = (uint8_t)field->indices[i];
    }
    upload(GL_ELEMENT_ARRAY_BUFFER, bytes, (size_t)field->index_count);
    state->index_size = sizeof(uint8_t);
}

static void upload_tufts(const grass *state) {
    matrix tufts[TUFT_COUNT];
    for (int i = 0; i < TUFT_COUNT; i++) {
        const matrix *tuft = &state->field.tufts[makes(FIRST_TRANSFORM_REPEATED) ? 0 : i];
        for (int j = 0; j < 16; j++) {
            tufts[i].m[j] = tuft->m[makes(MATRIX_TRANSPOSED) ? j % 4 * 4 + j / 4 : j];
        }
    }
    float *odd = tufts[ODD_TUFT].m;
    odd[5] *= makes(MIXED_HANDEDNESS) ? -1.0F : makes(MATRIX_SINGULAR) ? 0.0F : 1.0F;
    odd[12] += makes(MATRIX_NOT_FINITE) ? NAN : makes(INSTANCE_MOVED) ? 0.02F : 0.0F;
    upload(GL_ARRAY_BUFFER, tufts,
           (size_t)TUFT_COUNT * 16 * (makes(INSTANCE_BUFFER_SHORT) ? 1 : sizeof(float)));
}

static void point_at_tufts(const grass *state) {
    for (GLuint column = 0; column < 4; column++) {
        const GLuint location = (makes(LOCATION_OVERLAP) ? COLOR : INSTANCE) + column;
        const size_t offset = (size_t)column * 4 * (makes(MATRIX_OFFSETS) ? 1 : sizeof(float));
        if (!makes(COLUMN_DISABLED) || column != 3) {
            glEnableVertexAttribArray(location);
        }
        glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE,
                              makes(MATRIX_STRIDE) ? 0 : sizeof(matrix), (void *)offset);
        if (!makes(DIVISOR_MISSING) && (!makes(DIVISOR_MISSING_COLUMN) || column == 0)) {
            glVertexAttribDivisor(location, makes(DIVISOR_WRONG) ? 4 : 1);
        }
    }
}

void grass_create(grass *state) {
    meadow_grow(&state->field);
    create_program(state);
    glGenVertexArrays(1, &state->vertex_array);
    glBindVertexArray(state->vertex_array);
    upload_vertices(state);
    upload_indices(state);
    upload_tufts(state);
    point_at_tufts(state);
    if (makes(ELEMENT_BUFFER_MISSING)) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    } else if (makes(ELEMENT_BUFFER_REPLACED)) {
        const uint16_t quad[] = {0, 1, 2, 2, 3, 0};
        upload(GL_ELEMENT_ARRAY_BUFFER, quad, sizeof quad);
    }
    glBindVertexArray(0);
}

static void draw_part(const grass *state, const part *piece, int first_tuft, int tuft_count) {
    const GLenum type = state->index_size == 1   ? GL_UNSIGNED_BYTE
                        : state->index_size == 2 ? GL_UNSIGNED_SHORT
                                                 : GL_UNSIGNED_INT;
    const int count = makes(COUNT_IN_TRIANGLES)    ? piece->index_count / 3
                      : makes(COUNT_FROM_VERTICES) ? piece->vertex_count / 4 * 6
                                                   : piece->index_count;
    const int offset = makes(FIRST_INDEX_MISSING)        ? 0
                       : makes(INDEX_OFFSET_IN_ELEMENTS) ? piece->first_index
                                                         : piece->first_index * state->index_size;
    const int base_vertex = makes(BASE_VERTEX_MISSING) ? 0
                            : makes(BASE_VERTEX_WRONG) ? piece->first_index
                                                       : piece->base_vertex;
    glUniformMatrix4fv(glGetUniformLocation(state->program, "u_part"), 1, GL_FALSE,
                       makes(PART_TRANSFORM_MISSING) ? identity.m : piece->transform.m);
    glDrawElementsInstancedBaseVertexBaseInstance(
        GL_TRIANGLES, count, type, (void *)(intptr_t)offset, tuft_count + makes(INSTANCE_COUNT),
        base_vertex, makes(BASE_INSTANCE_MISSING) ? 0 : (GLuint)first_tuft);
}

void grass_draw(const grass *state, int frame) {
    glViewport(0, 0, WIDTH, HEIGHT);
    glClearColor(0.16F, 0.2F, 0.12F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!makes(DEPTH_TEST_OFF)) {
        glEnable(GL_DEPTH_TEST);
    }
    if (makes(RESTART_COLLISION)) {
        glEnable(GL_PRIMITIVE_RESTART);
        glPrimitiveRestartIndex(UINT8_MAX);
    }
    glEnable(GL_CULL_FACE);
    glFrontFace(makes(WINDING_REVERSED) ? GL_CW : GL_CCW);
    glUseProgram(state->program);
    glUniformMatrix4fv(glGetUniformLocation(state->program, "u_camera"), 1, GL_FALSE,
                       meadow_camera(frame, (float)WIDTH / HEIGHT).m);
    glBindVertexArray(state->vertex_array);
    const int batches[] = {0, FIRST_BATCH, TUFT_COUNT};
    for (int batch = 0; batch < 2; batch++) {
        for (int i = 0; i < PART_COUNT; i++) {
            draw_part(state, &state->field.parts[i], batches[batch],
                      batches[batch + 1] - batches[batch]);
        }
    }
}

bool grass_write_screenshot(const grass *state) {
    static uint8_t rows[HEIGHT][WIDTH * 3];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, rows);
    FILE *file = fopen(state->screenshot, "wb");
    bool ok = file && fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
    for (int y = 0; ok && y < HEIGHT; y++) {
        ok = fwrite(rows[makes(IMAGE_FLIPPED) ? y : HEIGHT - 1 - y], sizeof *rows, 1, file) == 1;
    }
    return file && fclose(file) == 0 && ok;
}
