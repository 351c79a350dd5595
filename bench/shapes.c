#include "bench/shapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void must(const workshop *shop, bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", shop->error.message);
        exit(2);
    }
}

float between(workshop *shop, double low, double high) {
    return (float)dc_random_between(&shop->random, low, high);
}

float *add_array(workshop *shop, dc_draw *draw, dc_slot slot, uint32_t count, uint32_t components,
                 uint32_t divisor) {
    uint32_t buffer;
    void *data = dc_scene_add_buffer(shop->scene, NULL, sizeof(float) * count * components, &buffer,
                                     &shop->error);
    must(shop, data);
    dc_draw_bind_floats(draw, slot, buffer, components, divisor);
    return data;
}

/* Quads of corners (a, a + 1, a + pitch, a + pitch + 1), in `rows` of `columns`. */
static dc_draw *add_sheet(workshop *shop, const char *name, uint32_t columns, uint32_t rows,
                          uint32_t pitch, uint32_t row_step) {
    dc_draw *draw = dc_scene_add_draw(shop->scene, name, &shop->error);
    must(shop, draw && dc_draw_add_part(draw, 6 * columns * rows, &shop->error));
    draw->view_projection = shop->view_projection;
    draw->index_size = rows * row_step + pitch < UINT16_MAX ? 2 : 4;
    uint8_t *next =
        dc_scene_add_buffer(shop->scene, NULL, (uint64_t)draw->parts[0].count * draw->index_size,
                            &draw->index_buffer, &shop->error);
    must(shop, next);
    for (uint32_t quad = 0; quad < columns * rows; quad++) {
        const uint32_t first = quad / columns * row_step + quad % columns;
        const uint32_t corners[6] = {first,         first + 1, first + pitch,
                                     first + pitch, first + 1, first + pitch + 1};
        for (int i = 0; i < 6; i++, next += draw->index_size) {
            memcpy(next, &corners[i], draw->index_size);
        }
    }
    return draw;
}

dc_draw *add_quad(workshop *shop, float repeats) {
    dc_draw *draw = add_sheet(shop, "quad", 1, 1, 2, 4);
    const float positions[] = {-0.5F, -0.5F, 0, 0.5F, -0.5F, 0, -0.5F, 0.5F, 0, 0.5F, 0.5F, 0};
    const float uvs[] = {0, repeats, repeats, repeats, 0, 0, repeats, 0};
    memcpy(add_array(shop, draw, DC_SLOT_POSITION, 4, 3, 0), positions, sizeof positions);
    memcpy(add_array(shop, draw, DC_SLOT_UV, 4, 2, 0), uvs, sizeof uvs);
    return draw;
}

dc_draw *add_tuft(workshop *shop) {
    dc_draw *draw = add_quad(shop, 1);
    dc_part *crossed = dc_draw_add_part(draw, 6, &shop->error);
    must(shop, crossed);
    crossed->transform =
        dc_mat4_compose((float[3]){0}, (float[4]){0, 1, 0, 1}, (float[3]){1, 1, 1});
    return draw;
}

dc_draw *add_cube(workshop *shop) {
    dc_draw *draw = add_sheet(shop, "cube", 1, 6, 2, 4);
    draw->cull = shop->cull;
    float *position = add_array(shop, draw, DC_SLOT_POSITION, 24, 3, 0);
    float *color = add_array(shop, draw, DC_SLOT_COLOR, 24, 4, 0);
    float *uv = add_array(shop, draw, DC_SLOT_UV, 24, 2, 0);
    for (int vertex = 0; vertex < 24; vertex++, position += 3, color += 4, uv += 2) {
        const int face = vertex / 4;
        const float side = face < 3 ? 1 : -1;
        uv[0] = (float)(vertex & 1);
        uv[1] = (float)(vertex >> 1 & 1);
        position[face % 3] = side / 2;
        position[(face + 1) % 3] = (uv[0] - 0.5F) * side;
        position[(face + 2) % 3] = uv[1] - 0.5F;
        color[0] = color[1] = color[2] = 1 - 0.1F * (float)face;
        color[3] = 1;
    }
    return draw;
}

dc_draw *add_rock(workshop *shop, uint32_t columns, uint32_t rows) {
    dc_draw *draw = add_sheet(shop, "rock", columns, rows, columns + 1, columns + 1);
    draw->cull = shop->cull;
    const uint32_t count = (columns + 1) * (rows + 1);
    float *position = add_array(shop, draw, DC_SLOT_POSITION, count, 3, 0);
    float *normal = add_array(shop, draw, DC_SLOT_NORMAL, count, 3, 0);
    float *color = add_array(shop, draw, DC_SLOT_COLOR, count, 4, 0);
    const float phase = between(shop, 0, 6);
    for (uint32_t vertex = 0; vertex < count; vertex++, position += 3, normal += 3, color += 4) {
        const uint32_t row = vertex / (columns + 1);
        const float around =
            2 * (float)M_PI * (float)(vertex % (columns + 1) % columns) / (float)columns;
        const float up = (float)M_PI * (float)row / (float)rows;
        normal[0] = sinf(up) * sinf(around);
        normal[1] = -cosf(up);
        normal[2] = sinf(up) * cosf(around);
        const float radius =
            0.5F + 0.08F * sinf(5 * normal[0] + phase) * cosf(7 * normal[1] + 4 * normal[2]);
        for (int i = 0; i < 3; i++) {
            position[i] = radius * normal[i];
            color[i] = radius + between(shop, 0, 0.4);
        }
        color[3] = 1;
    }
    return draw;
}

static dc_sampler add_texture(workshop *shop, dc_image *image, bool mipmaps) {
    dc_sampler sampler = {.enabled = true,
                          .magnify = DC_FILTER_LINEAR,
                          .minify = DC_FILTER_LINEAR,
                          .mipmap = mipmaps ? DC_MIPMAP_LINEAR : DC_MIPMAP_NONE};
    must(shop, dc_scene_add_texture(shop->scene, image, mipmaps, &sampler.texture, &shop->error));
    dc_image_free(image);
    return sampler;
}

dc_sampler add_pattern(workshop *shop, uint32_t side, bool mipmaps) {
    dc_image image;
    must(shop, dc_image_create(&image, side, side, &shop->error));
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            uint8_t *texel = dc_image_at(&image, x, y);
            for (int i = 0; i < 3; i++) {
                texel[i] = (uint8_t)((x * 8 / side + y * 8 / side) % 2 * 100 + 110 +
                                     dc_random_below(&shop->random, 40));
            }
            texel[3] = (uint8_t)(150 + 100 * sinf(2 * (float)M_PI * (float)(x + y) / (float)side));
        }
    }
    return add_texture(shop, &image, mipmaps);
}

dc_sampler add_blades(workshop *shop, uint32_t side) {
    dc_image image;
    must(shop, dc_image_create(&image, side, side, &shop->error));
    for (int blade = 0; blade < 9; blade++) {
        const float root = between(shop, 0.2, 0.8);
        const float lean = between(shop, -0.25, 0.25);
        const float height = between(shop, 0.6, 1);
        for (uint32_t y = 0; y < side; y++) {
            const float rise = (1 - (float)y / (float)side) / height;
            for (uint32_t x = 0; x < side; x++) {
                if (fabsf((float)x / (float)side - root - lean * rise * rise) <
                    0.04F * (1 - rise)) {
                    memcpy(dc_image_at(&image, x, y),
                           (uint8_t[4]){90, (uint8_t)(130 + 120 * rise), 50, 255}, 4);
                }
            }
        }
    }
    return add_texture(shop, &image, false);
}
