#include "tests/support/random_mesh.h"

#include <math.h>
#include <string.h>

static void add_vertex(test_mesh *mesh, const float position[3], const float normal[3], float u,
                       float v) {
    memcpy(mesh->positions[mesh->vertex_count], position, 3 * sizeof(float));
    memcpy(mesh->normals[mesh->vertex_count], normal, 3 * sizeof(float));
    mesh->uvs[mesh->vertex_count][0] = u;
    mesh->uvs[mesh->vertex_count++][1] = v;
}

static void add_index(test_mesh *mesh, uint32_t index) {
    mesh->indices[mesh->index_count++] = (uint16_t)index;
}

/* Of vertices that lie in rows of `columns` + 1, from `first` on. */
static void add_cells(test_mesh *mesh, uint32_t first, uint32_t columns, uint32_t rows) {
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        const uint32_t corner = first + cell + cell / columns;
        const uint32_t steps[6] = {0, 1, columns + 2, columns + 2, columns + 1, 0};
        for (int i = 0; i < 6; i++) {
            add_index(mesh, corner + steps[i]);
        }
    }
}

static void add_cube(test_mesh *mesh) {
    for (uint32_t face = 0; face < 6; face++) {
        const uint32_t axis = face / 2;
        const float side = face % 2 ? -1.0F : 1.0F;
        for (uint32_t corner = 0; corner < 4; corner++) {
            const float u = (float)(corner % 2);
            const float v = (float)(corner >> 1);
            float position[3];
            float normal[3] = {0};
            normal[axis] = side;
            position[axis] = side / 2;
            position[(axis + 1) % 3] = (u - 0.5F) * side;
            position[(axis + 2) % 3] = v - 0.5F;
            add_vertex(mesh, position, normal, u, v);
        }
        add_cells(mesh, 4 * face, 1, 1);
    }
}

/* A lumpy sphere, whose poles and seam repeat vertices bit for bit. */
static void add_rock(test_mesh *mesh, dc_random *random) {
    const uint32_t columns = 4 + dc_random_below(random, 9);
    const uint32_t rows = 3 + dc_random_below(random, 8);
    const uint64_t lumps = dc_random_next(random);
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            const uint32_t around = row == 0 || row == rows || column == columns ? 0 : column;
            const double radius =
                dc_random_between(&(dc_random){lumps + (uint64_t)row * columns + around}, 0.6, 0.8);
            double ring;
            double height;
            double sine;
            double cosine;
            dc_sin_cos_degrees(180.0 * row / rows, &ring, &height);
            dc_sin_cos_degrees(360.0 * around / columns, &sine, &cosine);
            const float position[3] = {(float)(radius * ring * cosine), (float)(radius * height),
                                       (float)(radius * ring * sine)};
            add_vertex(mesh, position, position, (float)column / (float)columns,
                       (float)row / (float)rows);
        }
    }
    add_cells(mesh, 0, columns, rows);
}

static void add_terrain(test_mesh *mesh, uint32_t side, float roughness, dc_random *random) {
    for (uint32_t row = 0; row <= side; row++) {
        for (uint32_t column = 0; column <= side; column++) {
            const float u = (float)column / (float)side;
            const float v = (float)row / (float)side;
            const float height = roughness * random_float(random, -1, 1);
            add_vertex(mesh, (float[3]){2 * u - 1, height, 1 - 2 * v}, (float[3]){height, 1, 0}, u,
                       v);
        }
    }
    add_cells(mesh, 0, side, side);
}

static void add_fan(test_mesh *mesh, dc_random *random) {
    const uint32_t blades = 3 + dc_random_below(random, 30);
    mesh->mode = DC_TRIANGLE_FAN;
    add_vertex(mesh, (float[3]){0, 0, 0.3F}, (float[3]){0, 0, 1}, 0.5F, 0.5F);
    add_index(mesh, 0);
    for (uint32_t i = 0; i < blades; i++) {
        double y;
        double x;
        dc_sin_cos_degrees(360.0 * i / blades, &y, &x);
        add_vertex(mesh, (float[3]){(float)x, (float)y, 0}, (float[3]){(float)x, (float)y, 1},
                   (float)(x + 1) / 2, (float)(y + 1) / 2);
        add_index(mesh, i + 1);
    }
    add_index(mesh, 1);
}

static void add_strip(test_mesh *mesh, dc_random *random) {
    const uint32_t steps = 1 + dc_random_below(random, 12);
    mesh->mode = DC_TRIANGLE_STRIP;
    for (uint32_t step = 0; step <= steps; step++) {
        const float v = (float)step / (float)steps;
        for (uint32_t side = 0; side < 2; side++) {
            add_vertex(mesh, (float[3]){((float)side - 0.5F) * (1.05F - v), 2 * v - 1, v * v},
                       (float[3]){0, -v, 1}, (float)side, v);
            add_index(mesh, 2 * step + side);
        }
    }
}

/* Loose triangles that cut through one another. A sliver's third corner is all but on its base. */
static void add_soup(test_mesh *mesh, bool slivers, dc_random *random) {
    const uint32_t count = 3 * (2 + dc_random_below(random, 12));
    for (uint32_t i = 0; i < count; i++) {
        const float height = ldexpf(1, -(int)dc_random_below(random, 16));
        const float along = random_float(random, 0, 1);
        float position[3];
        float normal[3];
        for (int axis = 0; axis < 3; axis++) {
            position[axis] = random_float(random, -1, 1);
            normal[axis] = random_float(random, -1, 1);
            if (slivers && i % 3 == 2) {
                position[axis] = position[axis] * height +
                                 mesh->positions[mesh->vertex_count - 1][axis] * along +
                                 mesh->positions[mesh->vertex_count - 2][axis] * (1 - along);
            }
        }
        add_vertex(mesh, position, normal, along, random_float(random, 0, 1));
        add_index(mesh, i);
    }
}

void mesh_add_shape(test_mesh *mesh, shape kind, dc_random *random) {
    const uint32_t part = mesh->part_count++;
    mesh->parts[part].first_index = mesh->index_count;
    mesh->parts[part].base_vertex = mesh->vertex_count;
    mesh->mode = DC_TRIANGLES;
    switch (kind) {
    case SHAPE_CUBE:
        add_cube(mesh);
        break;
    case SHAPE_ROCK:
        add_rock(mesh, random);
        break;
    case SHAPE_TERRAIN:
        add_terrain(mesh, 2 + dc_random_below(random, 10), 0.05F, random);
        break;
    case SHAPE_QUAD:
        add_terrain(mesh, 1, 0, random);
        break;
    case SHAPE_FAN:
        add_fan(mesh, random);
        break;
    case SHAPE_STRIP:
        add_strip(mesh, random);
        break;
    default:
        add_soup(mesh, kind == SHAPE_SLIVERS, random);
        break;
    }
    mesh->parts[part].index_count = mesh->index_count - mesh->parts[part].first_index;
}

/* Noise, blocks of colour or a smooth ramp; opaque, or with a soft-edged hole. */
static void paint(const dc_image *image, dc_random *random) {
    const uint32_t pattern = dc_random_below(random, 3);
    const uint32_t block = pattern == 0 ? 1 : 2 + dc_random_below(random, 14);
    const bool holed = !one_in(random, 3);
    const uint64_t seed = dc_random_next(random);
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            const float u = ((float)x + 0.5F) / (float)image->width;
            const float v = ((float)y + 0.5F) / (float)image->height;
            const uint64_t noise =
                dc_random_next(&(dc_random){seed + x / block + ((uint64_t)(y / block) << 16)});
            const float edge = 8 * (0.4F - fabsf(u - 0.5F) - fabsf(v - 0.5F) / 2);
            uint8_t *texel = dc_image_at(image, x, y);
            texel[0] = (uint8_t)(pattern == 2 ? (uint64_t)(255 * u) : noise);
            texel[1] = (uint8_t)(pattern == 2 ? (uint64_t)(255 * v) : noise >> 8);
            texel[2] = (uint8_t)(pattern == 2 ? seed : noise >> 16);
            texel[3] = (uint8_t)(255 * (holed ? fminf(fmaxf(edge, 0), 1) : 1));
        }
    }
}

bool add_random_texture(dc_scene *scene, dc_random *random, uint32_t *index, dc_error *error) {
    const bool odd = one_in(random, 4);
    uint32_t sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = odd ? 1 + dc_random_below(random, 100) : 1U << dc_random_below(random, 8);
    }
    dc_image image;
    if (!dc_image_create(&image, sides[0], sides[1], error)) {
        return false;
    }
    paint(&image, random);
    const bool ok = dc_scene_add_texture(scene, &image, true, index, error);
    dc_image_free(&image);
    return ok;
}
