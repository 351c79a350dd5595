#include "bench/scenes.h"

#include "base/memory.h"
#include "bench/shapes.h"

#include <math.h>
#include <string.h>

/* A box around the origin, and the size of what is strewn in it. */
typedef struct field {
    uint32_t count;
    float extent[3];
    float size;
    bool upright;
} field;

static void look(workshop *shop, double distance, double height) {
    const double angle = between(shop, -0.6, 0.6);
    const double eye[3] = {distance * sin(angle), height * between(shop, 0.8, 1.2),
                           distance * cos(angle)};
    const dc_mat4 lens =
        dc_mat4_perspective(between(shop, 40, 55), (double)shop->scene->width / shop->scene->height,
                            distance / 50, distance * 5);
    dc_mat4 view;
    dc_mat4_look_at(eye, (double[3]){0}, (double[3]){0, 1, 0}, &view);
    shop->view_projection = dc_mat4_multiply(&lens, &view);
}

static dc_mat4 *add_instances(workshop *shop, dc_draw *draw, uint32_t count) {
    float *colors = add_array(shop, draw, DC_SLOT_INSTANCE_COLOR, count, 4, 1);
    for (uint32_t i = 0; i < 4 * count; i++) {
        colors[i] = i % 4 == 3 ? 1 : between(shop, 0.4, 1);
    }
    for (uint32_t p = 0; p < draw->part_count; p++) {
        draw->parts[p].instance_count = count;
    }
    return (dc_mat4 *)add_array(shop, draw, DC_SLOT_MATRIX, count, 16, 1);
}

static dc_draw *strew(workshop *shop, dc_draw *draw, field area) {
    dc_mat4 *matrices = add_instances(shop, draw, area.count);
    for (uint32_t i = 0; i < area.count; i++) {
        float place[3];
        float turn[4];
        for (int axis = 0; axis < 3; axis++) {
            place[axis] = between(shop, -0.5, 0.5) * area.extent[axis];
            turn[axis] = area.upright && axis != 1 ? 0 : between(shop, -1, 1);
        }
        turn[3] = between(shop, -1, 1);
        const float size = area.size * between(shop, 0.7, 1.3);
        matrices[i] = dc_mat4_compose(place, turn, (float[3]){size, size, size});
    }
    return draw;
}

static dc_draw *add_ground(workshop *shop, float side, float repeats) {
    dc_draw *draw = add_quad(shop, repeats);
    draw->parts[0].transform = dc_mat4_compose((float[3]){0, -0.5F, 0}, (float[4]){-1, 0, 0, 1},
                                               (float[3]){side, side, 1});
    return draw;
}

/* Sheets that each fill the view, in no order of depth. */
static dc_draw *add_layers(workshop *shop, uint32_t count) {
    shop->view_projection = dc_mat4_perspective(50, 16.0 / 9, 1, 100);
    dc_draw *draw = add_quad(shop, 4);
    draw->texture = add_pattern(shop, 512, false);
    dc_mat4 *matrices = add_instances(shop, draw, count);
    for (uint32_t i = 0; i < count; i++) {
        const float distance = between(shop, 5, 50);
        const float roll = between(shop, -0.2, 0.2);
        matrices[i] =
            dc_mat4_compose((float[3]){0, 0, -distance}, (float[4]){0.01F, 0.01F, roll, 1},
                            (float[3]){2.2F * distance, 2.2F * distance, 1});
    }
    return draw;
}

static void cubes(workshop *shop) {
    look(shop, 150, 60);
    strew(shop, add_cube(shop), (field){100000, {160, 60, 100}, 0.8F, false});
}

static void rocks(workshop *shop) {
    look(shop, 70, 40);
    strew(shop, add_rock(shop, 20, 15), (field){4000, {100, 2, 70}, 1.5F, false});
}

static void grass(workshop *shop) {
    look(shop, 30, 6);
    memcpy(add_ground(shop, 70, 1)->parts[0].color, (float[3]){0.3F, 0.25F, 0.1F},
           3 * sizeof(float));
    dc_draw *draw = strew(shop, add_tuft(shop), (field){40000, {60, 0, 55}, 1, true});
    draw->texture = add_blades(shop, 128);
    draw->alpha_cutoff = 0.5F;
}

static void quads(workshop *shop) {
    look(shop, 150, 30);
    strew(shop, add_quad(shop, 1), (field){1000000, {200, 110, 40}, 0.3F, false})->texture =
        add_pattern(shop, 32, false);
}

static void layers(workshop *shop) {
    add_layers(shop, 36);
}

static void meshes(workshop *shop) {
    look(shop, 12, 4);
    strew(shop, add_rock(shop, 700, 500), (field){4, {14, 4, 3}, 6, false});
}

static void small(workshop *shop) {
    shop->scene->width = shop->scene->height = 256;
    look(shop, 16, 7);
    strew(shop, add_cube(shop), (field){100, {10, 8, 10}, 1, false});
}

static void add_lights(workshop *shop) {
    dc_scene *scene = shop->scene;
    scene->ambient[0] = scene->ambient[1] = scene->ambient[2] = 0.2F;
    scene->lights[scene->light_count++] =
        (dc_light){{0.6F, 0.8F, 0, 0}, {0.7F, 0.7F, 0.6F}, {1, 0, 0}};
    for (int i = -1; i <= 1; i++) {
        scene->lights[scene->light_count++] =
            (dc_light){{30.0F * (float)i, 10, 10, 1}, {1, 0.6F, 0.3F}, {1, 0.05F, 0.002F}};
    }
    scene->draws[0].lit = true;
}

static void lit(workshop *shop) {
    rocks(shop);
    add_lights(shop);
}

static void blend(dc_draw *draw) {
    draw->alpha = DC_ALPHA_BLEND;
    draw->depth_read_only = true;
}

static void blended(workshop *shop) {
    look(shop, 60, 15);
    dc_draw *draw = strew(shop, add_quad(shop, 1), (field){50000, {80, 45, 30}, 1, false});
    draw->texture = add_pattern(shop, 64, false);
    blend(draw);
}

static void blended_layers(workshop *shop) {
    blend(add_layers(shop, 12));
}

static void trilinear(workshop *shop) {
    look(shop, 40, 12);
    const dc_sampler texture = add_pattern(shop, 1024, true);
    add_ground(shop, 300, 40)->texture = texture;
    strew(shop, add_cube(shop), (field){2000, {120, 0, 100}, 1.5F, true})->texture = texture;
}

static void morphed(workshop *shop) {
    enum {
        COLUMNS = 16,
        ROWS = 8,
        VERTICES = (COLUMNS + 1) * (ROWS + 1),
        FISH = 8000
    };
    look(shop, 70, 15);
    dc_draw *draw =
        strew(shop, add_rock(shop, COLUMNS, ROWS), (field){FISH, {90, 45, 40}, 1, true});
    draw->morph_targets = 2;
    for (uint32_t target = 0; target < draw->morph_targets; target++) {
        float *displacements =
            add_array(shop, draw, DC_SLOT_MORPH_POSITION + target, VERTICES, 3, 0);
        for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
            const uint32_t row = vertex / (COLUMNS + 1);
            displacements[3 * vertex + 2 * target] = 0.4F * sinf((float)(row + target));
        }
    }
    float *weights = add_array(shop, draw, DC_SLOT_MORPH_WEIGHTS, FISH, 2, 1);
    for (int i = 0; i < 2 * FISH; i++) {
        weights[i] = between(shop, -1, 1);
    }
}

static void draws(workshop *shop) {
    enum {
        DRAWS = 10000
    };
    look(shop, 70, 30);
    strew(shop, add_cube(shop), (field){DRAWS, {80, 30, 50}, 0.8F, false})
        ->parts[0]
        .instance_count = 1;
    for (uint32_t i = 1; i < DRAWS; i++) {
        dc_draw *draw = dc_scene_add_draw(shop->scene, "cube", &shop->error);
        must(shop, draw);
        *draw = shop->scene->draws[0];
        draw->parts = dc_duplicate(draw->parts, 1, sizeof(dc_part), &shop->error);
        must(shop, draw->parts);
        for (dc_slot slot = DC_SLOT_MATRIX; slot <= DC_SLOT_INSTANCE_COLOR; slot++) {
            draw->attributes[slot].offset += (uint64_t)i * draw->attributes[slot].stride;
        }
    }
}

/* Long thin triangles at every angle, whose boxes are nearly empty. */
static void sticks(workshop *shop) {
    look(shop, 45, 10);
    strew(shop, add_cube(shop), (field){5000, {40, 20, 40}, 1, false})->parts[0].transform =
        dc_mat4_compose((float[3]){0}, (float[4]){0, 0, 0, 1}, (float[3]){0.03F, 12, 0.03F});
}

static const struct {
    const char *name;
    void (*build)(workshop *shop);
} SCENES[] = {
    {"cubes", cubes},         {"rocks", rocks},
    {"grass", grass},         {"quads", quads},
    {"layers", layers},       {"meshes", meshes},
    {"small", small},         {"lit", lit},
    {"blended", blended},     {"blended-layers", blended_layers},
    {"trilinear", trilinear}, {"morphed", morphed},
    {"draws", draws},         {"sticks", sticks},
};

const char *bench_scene_name(size_t index) {
    return index < DC_COUNT(SCENES) ? SCENES[index].name : NULL;
}

dc_scene *bench_scene_create(size_t index, uint64_t seed) {
    workshop shop = {.random = {seed * DC_COUNT(SCENES) + index},
                     .cull = seed % 2 ? DC_CULL_BACK : DC_CULL_NONE};
    shop.scene = dc_scene_create(1920, 1080, &shop.error);
    must(&shop, shop.scene);
    memcpy(shop.scene->background, (float[3]){0.5F, 0.65F, 0.8F}, 3 * sizeof(float));
    SCENES[index].build(&shop);
    return shop.scene;
}
