#include "tests/diagnosis/program.h"

#include "base/memory.h"
#include "base/random.h"
#include "gl/framebuffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    POSITION,
    COLOR,
    NORMAL,
    MATRIX,
    TINT = MATRIX + 4
};

enum {
    VERTICES,
    INDICES,
    MATRICES,
    TINTS,
    BUFFER_COUNT
};

typedef struct program {
    const dc_gl *gl;
    const world *scene;
    const model *mesh; /* the one being drawn */
    habits style;
    const char *bug;
    GLuint buffers[BUFFER_COUNT];
    uint32_t index_size;
    uint32_t first_vertex, first_index, first_copy; /* of the model, in the buffers */
    union {
        vertex vertices[MOST_MODELS * MOST_VERTICES];
        uint8_t bytes[sizeof(uint32_t) * MOST_MODELS * MOST_INDICES];
    } staging;
} program;

habits habits_from_seed(uint64_t seed, const world *scene) {
    dc_random random = {seed};
    const uint64_t bits = dc_random_next(&random);
    return (habits){.index_size = 1U << dc_random_below(&random, 3),
                    .global_indices = (bits & 3) == 0,
                    .shared_meshes = (bits >> 2 & 3) == 0,
                    .shared_instances = (bits >> 4 & 3) == 0,
                    .interleaved = bits >> 6 & 1,
                    .form = (uint32_t)(bits >> 8 & 0xffff),
                    .only_model =
                        bits >> 7 & 1 ? MOST_MODELS : (uint32_t)(bits >> 32) % scene->model_count};
}

static bool has(const program *app, const char *bug) {
    const uint32_t only = app->style.only_model;
    return !strcmp(app->bug, bug) &&
           (only == MOST_MODELS || app->mesh == &app->scene->models[only]);
}

static uint32_t form(const program *app, uint32_t forms) {
    return app->style.form % forms;
}

static void upload(const program *app, int buffer, size_t size) {
    const GLenum target = buffer == INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
    app->gl->BindBuffer(target, app->buffers[buffer]);
    app->gl->BufferData(target, (GLsizeiptr)size, &app->staging, GL_STATIC_DRAW);
}

/* The models whose data lie in the buffer with the one being drawn. */
static const model *first_in_buffer(const program *app, bool shared, const model **end) {
    *end = shared ? app->scene->models + app->scene->model_count : app->mesh + 1;
    return shared ? app->scene->models : app->mesh;
}

static uint32_t stage_indices(program *app) {
    const model *end;
    uint32_t vertices = 0;
    uint32_t count = 0;
    uint32_t highest = 0;
    for (const model *mesh = first_in_buffer(app, app->style.shared_meshes, &end); mesh < end;
         vertices += mesh++->vertex_count) {
        for (const piece *part = mesh->pieces; part < mesh->pieces + mesh->piece_count; part++) {
            for (uint32_t i = 0; i < part->index_count; i++) {
                const uint32_t index =
                    mesh->indices[part->first_index + i] +
                    (app->style.global_indices ? vertices + part->first_vertex : 0);
                highest = DC_MAX(highest, index);
                memcpy(app->staging.bytes + (size_t)count++ * app->index_size, &index,
                       app->index_size);
            }
        }
    }
    upload(app, INDICES, (size_t)count * app->index_size);
    return highest;
}

static void upload_mesh(program *app) {
    const model *end;
    uint32_t count = 0;
    uint32_t indices = 0;
    for (const model *mesh = first_in_buffer(app, app->style.shared_meshes, &end); mesh < end;
         mesh++) {
        if (mesh == app->mesh) {
            app->first_vertex = count;
            app->first_index = indices;
        }
        memcpy(app->staging.vertices + count, mesh->vertices, mesh->vertex_count * sizeof(vertex));
        count += mesh->vertex_count;
        indices += mesh->index_count;
    }
    upload(app, VERTICES, count * sizeof(vertex));
    app->index_size = has(app, "index-overflow") ? 1 : app->style.index_size;
    /* ES always takes 255 for a cut in 8-bit indices. */
    if (stage_indices(app) >= UINT8_MAX && app->index_size == 1 && !has(app, "index-overflow")) {
        app->index_size = 2;
        stage_indices(app);
    }
}

static copy copy_as_uploaded(const program *app, const model *mesh, uint32_t index) {
    copy one = mesh->copies[index];
    if (has(app, "first-transform-repeated")) {
        one.transform = mesh->copies[0].transform;
    }
    if (has(app, "instances-shuffled")) {
        one.transform.m[12] = mesh->copies[(index + 1) % mesh->copy_count].transform.m[12];
    }
    if (has(app, "matrix-transposed")) {
        one.transform = dc_mat4_transpose(&one.transform);
    }
    return one;
}

static void upload_copies(program *app, int buffer, size_t skipped, size_t size) {
    const model *end;
    size_t count = 0;
    for (const model *mesh = first_in_buffer(app, app->style.shared_instances, &end); mesh < end;
         mesh++) {
        app->first_copy = mesh == app->mesh ? (uint32_t)count : app->first_copy;
        for (uint32_t i = 0; i < mesh->copy_count; i++) {
            const copy one = copy_as_uploaded(app, mesh, i);
            memcpy(app->staging.bytes + count++ * size, (const char *)&one + skipped, size);
        }
    }
    const size_t too_few[] = {count * size / sizeof(float), count * 2 / 3 * size};
    upload(app, buffer, has(app, "instance-buffer-short") ? too_few[form(app, 2)] : count * size);
}

static void point(const program *app, GLuint location, int buffer, GLint components, size_t stride,
                  size_t offset, GLuint divisor) {
    app->gl->BindBuffer(GL_ARRAY_BUFFER, app->buffers[buffer]);
    app->gl->EnableVertexAttribArray(location);
    app->gl->VertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                                 (const void *)offset);
    app->gl->VertexAttribDivisor(location, divisor);
}

static void point_at_vertices(const program *app, size_t first) {
    const size_t start = first * sizeof(vertex);
    const bool leaked = has(app, "divisor-leaked");
    point(app, POSITION, VERTICES, 3, sizeof(vertex), start, 0);
    point(app, COLOR, VERTICES, 4, sizeof(vertex), start + offsetof(vertex, color),
          leaked && form(app, 2) == 0);
    point(app, NORMAL, VERTICES, 3, sizeof(vertex), start + offsetof(vertex, normal),
          leaked && form(app, 2) == 1);
}

static GLuint column_divisor(const program *app, uint32_t column) {
    const bool forgotten[] = {column > 0, column == 3, column == 1};
    if (has(app, "divisor-missing") ||
        (has(app, "divisor-missing-column") && forgotten[form(app, 3)])) {
        return 0;
    }
    return has(app, "divisor-wrong") ? 2 + form(app, 5) : 1;
}

static void point_at_copies(const program *app, size_t first) {
    const bool interleaved = app->style.interleaved;
    const size_t stride = interleaved ? sizeof(copy) : sizeof(dc_mat4);
    const size_t wrong_strides[] = {0, sizeof(float[4]), interleaved ? sizeof(dc_mat4) : 0};
    for (uint32_t column = 0; column < 4; column++) {
        const size_t spacing = has(app, "matrix-offsets") ? 4 : sizeof(float[4]);
        point(app, MATRIX + column, MATRICES, 4,
              has(app, "matrix-stride") ? wrong_strides[form(app, 3)] : stride,
              first * stride + column * spacing, column_divisor(app, column));
        if (has(app, "column-disabled") && (form(app, 3) ? column == 3 : column > 0)) {
            app->gl->DisableVertexAttribArray(MATRIX + column);
            app->gl->VertexAttrib4fv(MATRIX + column, (float[]){0, 0, 0, 1});
        }
    }
    const size_t tint_stride = interleaved ? sizeof(copy) : sizeof(float[4]);
    const bool shares_divisor = form(app, 2) && !has(app, "divisor-missing-column");
    point(app, TINT, interleaved ? MATRICES : TINTS, 4, tint_stride,
          first * tint_stride + (interleaved ? offsetof(copy, color) : 0),
          shares_divisor ? column_divisor(app, 0) : 1);
}

static GLuint compile(const program *app, GLenum stage, const char *body) {
    const char *sources[] = {
        app->gl->es ? "#version 300 es\nprecision highp float;\n" : "#version 330\n", body};
    const GLuint shader = app->gl->CreateShader(stage);
    app->gl->ShaderSource(shader, 2, sources, NULL);
    app->gl->CompileShader(shader);
    return shader;
}

static GLuint link_shaders(const program *app) {
    const char *const orders[] = {"instance * vp * part", "vp * part * instance",
                                  "instance * part * vp"};
    char body[1024];
    snprintf(body, sizeof body,
             "layout(location = 0) in vec3 position; layout(location = 1) in vec4 color;\n"
             "layout(location = 2) in vec3 normal; layout(location = 3) in mat4 instance;\n"
             "layout(location = 7) in vec4 tint; out vec4 shade;\n"
             "uniform mat4 vp, part; uniform vec4 paint, light;\n"
             "void main() {\n"
             "  gl_Position = %s * vec4(position, 1.0);\n"
             "  mat3 model = mat3(%s);\n"
             "  shade = color * tint * paint;\n"
             "  if (light.w > 0.0)\n"
             "    shade.rgb *= %f + %f * max(0.0, dot(normalize(%s * normal), light.xyz));\n"
             "  shade = clamp(shade, 0.0, 1.0);\n"
             "}\n",
             has(app, "multiply-order") ? orders[form(app, 3)] : "vp * instance * part",
             has(app, "multiply-order") && form(app, 3) == 1 ? "part * instance"
                                                             : "instance * part",
             WORLD_AMBIENT, has(app, "too-dark") ? 0.5 : WORLD_LIGHT,
             has(app, "normal-matrix") ? "model" : "transpose(inverse(model))");
    const GLuint linked = app->gl->CreateProgram();
    const GLuint shaders[] = {
        compile(app, GL_VERTEX_SHADER, body),
        compile(app, GL_FRAGMENT_SHADER, "in vec4 shade; out vec4 c; void main() { c = shade; }")};
    for (int i = 0; i < 2; i++) {
        app->gl->AttachShader(linked, shaders[i]);
        app->gl->DeleteShader(shaders[i]);
    }
    app->gl->LinkProgram(linked);
    return linked;
}

static uint32_t base_vertex(const program *app, const piece *part) {
    const uint32_t base = app->first_vertex + part->first_vertex;
    if (has(app, "base-vertex-wrong") && !app->style.global_indices) {
        return form(app, 2) ? 2 * base : app->first_index + part->first_index;
    }
    if (app->style.global_indices) {
        return has(app, "base-vertex-wrong") ? base : 0;
    }
    return has(app, "base-vertex-missing") ? 0 : base;
}

static GLsizei index_count(const program *app, const piece *part) {
    const uint32_t from_vertices[] = {part->vertex_count * 6 / 4, part->vertex_count};
    return (GLsizei)(has(app, "count-in-triangles")    ? part->index_count / 3
                     : has(app, "count-from-vertices") ? from_vertices[form(app, 2)]
                                                       : part->index_count);
}

static void draw_batch(const program *app, const piece *part, uint32_t first, uint32_t count) {
    const dc_gl *gl = app->gl;
    const uint32_t stored = app->index_size;
    const uint32_t other = stored == 2 ? (form(app, 2) ? 4 : 1) : 2;
    const uint32_t size = has(app, "index-type") ? other : stored;
    const uint32_t scale = !has(app, "index-offset-in-elements") ? size : form(app, 3) ? 1 : other;
    const size_t start = has(app, "first-index-missing") ? 0 : app->first_index + part->first_index;
    point_at_copies(app, has(app, "base-instance-missing") ? 0 : app->first_copy + first);
    point_at_vertices(app, gl->es ? base_vertex(app, part) : 0);
    if (gl->es) {
        gl->DrawElementsInstanced(GL_TRIANGLES, index_count(app, part), dc_gl_index_type(size),
                                  (const void *)(start * scale), (GLsizei)count);
    } else {
        gl->DrawElementsInstancedBaseVertex(GL_TRIANGLES, index_count(app, part),
                                            dc_gl_index_type(size), (const void *)(start * scale),
                                            (GLsizei)count, (GLint)base_vertex(app, part));
    }
}

static void draw_piece(const program *app, GLuint shaders, const piece *part) {
    const dc_gl *gl = app->gl;
    const dc_mat4 transform =
        has(app, "part-transform-missing") ? dc_mat4_identity() : part->transform;
    gl->UniformMatrix4fv(gl->GetUniformLocation(shaders, "part"), 1, GL_FALSE, transform.m);
    gl->Uniform4fv(gl->GetUniformLocation(shaders, "paint"), 1, part->color);
    const uint32_t all = app->mesh->copy_count;
    const uint32_t wrong_counts[] = {all - 1, all / 2, 1, all + 3};
    const uint32_t count = has(app, "instance-count") ? wrong_counts[form(app, 4)] : all;
    const uint32_t batch = app->style.shared_instances ? count : (count + 1) / 2;
    draw_batch(app, part, 0, has(app, "base-instance-missing") ? batch : count);
    if (has(app, "base-instance-missing") && batch < count) {
        draw_batch(app, part, batch, count - batch);
    }
}

static void set_state(const program *app, GLuint shaders) {
    const dc_gl *gl = app->gl;
    const world *scene = app->scene;
    dc_mat4 camera = scene->view_projection;
    camera.m[12] += has(app, "camera-shifted") ? 0.5F : 0;
    gl->UseProgram(shaders);
    gl->UniformMatrix4fv(gl->GetUniformLocation(shaders, "vp"), 1, GL_FALSE, camera.m);
    gl->Uniform4fv(gl->GetUniformLocation(shaders, "light"), 1,
                   (float[]){scene->light[0], scene->light[1], scene->light[2], scene->lit});
    (app->mesh->culled ? gl->Enable : gl->Disable)(GL_CULL_FACE);
    (has(app, "depth-test-off") ? gl->Disable : gl->Enable)(GL_DEPTH_TEST);
    gl->FrontFace(has(app, "winding-reversed") ? GL_CW : GL_CCW);
    if (!gl->es) {
        (has(app, "restart-collision") ? gl->Enable : gl->Disable)(GL_PRIMITIVE_RESTART);
        gl->PrimitiveRestartIndex(UINT8_MAX);
    }
}

static void draw_model(program *app) {
    const dc_gl *gl = app->gl;
    GLuint vertex_array;
    gl->GenVertexArrays(1, &vertex_array);
    gl->BindVertexArray(vertex_array);
    gl->GenBuffers(BUFFER_COUNT, app->buffers);
    upload_mesh(app);
    upload_copies(app, MATRICES, 0, app->style.interleaved ? sizeof(copy) : sizeof(dc_mat4));
    upload_copies(app, TINTS, offsetof(copy, color), sizeof(float[4]));
    const GLuint shaders = link_shaders(app);
    set_state(app, shaders);
    for (uint32_t i = 0; i < app->mesh->piece_count; i++) {
        draw_piece(app, shaders, &app->mesh->pieces[i]);
    }
    gl->UseProgram(0);
    gl->DeleteProgram(shaders);
    gl->DeleteBuffers(BUFFER_COUNT, app->buffers);
    gl->DeleteVertexArrays(1, &vertex_array);
}

bool program_draw(dc_gl_context *context, const world *scene, habits style, const char *bug,
                  dc_image *image, dc_error *error) {
    program *app = dc_allocate(1, sizeof *app, error);
    bool ok = app && dc_gl_framebuffer_bind(context, scene->width, scene->height, error);
    if (ok) {
        app->gl = &context->gl;
        app->scene = scene;
        app->style = style;
        app->bug = bug;
        dc_gl_framebuffer_clear(context, scene->background);
        for (app->mesh = scene->models; app->mesh < scene->models + scene->model_count;
             app->mesh++) {
            draw_model(app);
        }
        /* Some drivers refuse an undefined call with an error, which the program ignores. */
        dc_gl_check(app->gl, "drawing", error);
        ok = dc_gl_framebuffer_read(context, image, error);
    }
    if (ok && !strcmp(bug, "image-flipped")) {
        dc_image_flip(image);
    }
    free(app);
    return ok;
}
