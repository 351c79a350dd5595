#include "tests/diagnosis/world.h"

#include "base/random.h"
#include "base/text.h"
#include "scene/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static float between(dc_random *random, double low, double high) {
    return (float)dc_random_between(random, low, high);
}

static void pick_color(dc_random *random, float color[4], double darkest) {
    for (int i = 0; i < 3; i++) {
        color[i] = between(random, darkest, 1);
    }
    color[3] = 1;
}

static dc_mat4 pick_transform(dc_random *random, const float place[3], double size) {
    const float turn[4] = {between(random, -0.3, 0.3), between(random, -1, 1),
                           between(random, -0.3, 0.3), between(random, 0.2, 1)};
    const float scale[3] = {between(random, 0.6 * size, size), between(random, size, 1.6 * size),
                            between(random, 0.6 * size, size)};
    return dc_mat4_compose(place, turn, scale);
}

/* A barrel of shared vertices, open at both ends. */
static void add_barrel(model *mesh, dc_random *random, uint32_t around, uint32_t rings) {
    const float radius = between(random, 0.2, 0.5);
    const float bottom = between(random, -0.2, 0.5);
    const float aside = between(random, -0.3, 0.3);
    for (uint32_t ring = 0; ring < rings; ring++) {
        const float height = (float)ring / (float)(rings - 1);
        const float width = radius * (0.4F + 2.4F * height * (1 - height));
        for (uint32_t step = 0; step < around; step++) {
            double sine;
            double cosine;
            dc_sin_cos_degrees(360.0 * step / around, &sine, &cosine);
            vertex *added = &mesh->vertices[mesh->vertex_count++];
            *added = (vertex){{aside + width * (float)sine, bottom + height, width * (float)cosine},
                              .normal = {(float)sine, 2 * height - 1, (float)cosine}};
            pick_color(random, added->color, 0.6);
            const uint32_t a = ring * around + step;
            const uint32_t b = ring * around + (step + 1) % around;
            const uint32_t quad[6] = {a, b, b + around, b + around, a + around, a};
            if (ring + 1 < rings) {
                memcpy(mesh->indices + mesh->index_count, quad, sizeof quad);
                mesh->index_count += 6;
            }
        }
    }
}

static void add_piece(model *mesh, dc_random *random, bool large) {
    piece *added = &mesh->pieces[mesh->piece_count++];
    *added = (piece){.first_index = mesh->index_count, .first_vertex = mesh->vertex_count};
    const uint32_t around = large ? 18 : 3 + dc_random_below(random, 5);
    add_barrel(mesh, random, around, large ? 17 : 2 + dc_random_below(random, 3));
    added->index_count = mesh->index_count - added->first_index;
    added->vertex_count = mesh->vertex_count - added->first_vertex;
    const float place[3] = {between(random, -0.5, 0.5), between(random, 0, 0.6), 0};
    added->transform =
        dc_random_below(random, 3) ? pick_transform(random, place, 0.8) : dc_mat4_identity();
    pick_color(random, added->color, 0.5);
}

static void generate_model(model *mesh, dc_random *random, uint32_t most_copies) {
    const bool large = dc_random_below(random, 3) == 0;
    for (uint32_t count = 1 + dc_random_below(random, MOST_PIECES); count--;) {
        add_piece(mesh, random, large && count == 0);
    }
    mesh->culled = dc_random_below(random, 2);
    mesh->copy_count = 5 + dc_random_below(random, (large ? most_copies / 4 : most_copies) - 5);
    const bool tinted = dc_random_below(random, 3);
    for (copy *one = mesh->copies; one < mesh->copies + mesh->copy_count; one++) {
        const float place[3] = {between(random, -8, 8), between(random, -1, 1),
                                between(random, -8, 8)};
        one->transform = pick_transform(random, place, 8 / sqrt(mesh->copy_count + 20.0));
        pick_color(random, one->color, tinted ? 0.3 : 1);
    }
}

void world_generate(world *made, uint64_t seed) {
    dc_random random = {seed};
    memset(made, 0, sizeof *made);
    made->width = 257 + dc_random_below(&random, 128);
    made->height = 200 + dc_random_below(&random, 64);
    memcpy(made->background, (float[]){0.1F, 0.12F, 0.2F, 1}, sizeof made->background);
    const double eye[3] = {between(&random, -6, 6), between(&random, 5, 14),
                           between(&random, 12, 18)};
    dc_mat4 view;
    dc_mat4_look_at(eye, (double[]){0, 0, 0}, (double[]){0, 1, 0}, &view);
    const dc_mat4 lens = dc_mat4_perspective(48, (double)made->width / made->height, 1, 80);
    made->view_projection = dc_mat4_multiply(&lens, &view);
    made->lit = dc_random_below(&random, 2);
    memcpy(made->light, (float[]){0.48F, 0.6F, 0.64F}, sizeof made->light);
    made->model_count = 1 + dc_random_below(&random, MOST_MODELS);
    const uint32_t most_copies = dc_random_below(&random, 2) ? MOST_COPIES : 60;
    for (uint32_t i = 0; i < made->model_count; i++) {
        generate_model(&made->models[i], &random, most_copies);
    }
}

/* `count` runs of `each` floats, `stride` bytes apart. */
static void print_floats(dc_text *text, const char *key, const float *first, uint32_t each,
                         uint32_t count, size_t stride) {
    dc_text_print(text, "\"%s\": [", key);
    for (size_t i = 0; i < (size_t)count * each; i++) {
        const float *run = (const void *)((const char *)first + i / each * stride);
        dc_text_print(text, "%s%.9g", i ? "," : "", run[i % each]);
    }
    dc_text_print(text, "]");
}

static void print_mesh(dc_text *text, const model *mesh) {
    const vertex *first = mesh->vertices;
    print_floats(text, "positions", first->position, 3, mesh->vertex_count, sizeof *first);
    dc_text_print(text, ",");
    print_floats(text, "colors", first->color, 4, mesh->vertex_count, sizeof *first);
    dc_text_print(text, ",");
    print_floats(text, "normals", first->normal, 3, mesh->vertex_count, sizeof *first);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        dc_text_print(text, "%s%u", i ? "," : ", \"indices\": [", mesh->indices[i]);
    }
    for (const piece *part = mesh->pieces; part < mesh->pieces + mesh->piece_count; part++) {
        dc_text_print(text, "%s{\"first_index\": %u, \"index_count\": %u, \"base_vertex\": %u,",
                      part == mesh->pieces ? "], \"parts\": [" : "},", part->first_index,
                      part->index_count, part->first_vertex);
        print_floats(text, "color", part->color, 4, 1, 0);
        dc_text_print(text, ",");
        print_floats(text, "transform", part->transform.m, 16, 1, 0);
    }
    dc_text_print(text, "}]");
}

static void print_draw(dc_text *text, const model *mesh, uint32_t number) {
    const copy *first = mesh->copies;
    dc_text_print(text, "{\"mesh\": \"model%u\", \"cull\": \"%s\", \"instances\": {", number,
                  mesh->culled ? "back" : "none");
    print_floats(text, "transforms", first->transform.m, 16, mesh->copy_count, sizeof *first);
    dc_text_print(text, ",");
    print_floats(text, "colors", first->color, 4, mesh->copy_count, sizeof *first);
    dc_text_print(text, "}}");
}

dc_scene *world_to_scene(const world *source, dc_error *error) {
    dc_text text = {0};
    dc_text_print(&text, "{\"version\": 1, \"size\": [%u, %u],", source->width, source->height);
    print_floats(&text, "background", source->background, 4, 1, 0);
    if (source->lit) {
        dc_text_print(&text, ", \"ambient\": [%g, %g, %g], \"lights\": [{\"color\": [%g, %g, %g],",
                      WORLD_AMBIENT, WORLD_AMBIENT, WORLD_AMBIENT, WORLD_LIGHT, WORLD_LIGHT,
                      WORLD_LIGHT);
        print_floats(&text, "direction", source->light, 3, 1, 0);
        dc_text_print(&text, "}]");
    }
    dc_text_print(&text, ", \"camera\": {");
    print_floats(&text, "vp", source->view_projection.m, 16, 1, 0);
    for (uint32_t i = 0; i < source->model_count; i++) {
        dc_text_print(&text, "}, %s\"model%u\": {", i ? "" : "\"meshes\": {", i);
        print_mesh(&text, &source->models[i]);
    }
    for (uint32_t i = 0; i < source->model_count; i++) {
        dc_text_print(&text, "%s", i ? "," : "}}, \"draws\": [");
        print_draw(&text, &source->models[i], i);
    }
    dc_text_print(&text, "]}");
    char *json = dc_text_take(&text, error);
    dc_scene *scene = json ? dc_scene_parse("world.json", json, strlen(json), NULL, error) : NULL;
    free(json);
    return scene;
}
