#include "tests/support/slow_rasterizer.h"

#include "base/memory.h"
#include "scene/assembly.h"
#include "scene/element.h"
#include "tests/support/testing.h"

#include <math.h>

#define DEPTH_TIE 2e-5
#define ALPHA_TIE 0.01

typedef struct vertex {
    double clip[4];
    double varyings[8]; /* colour, uv, overlay uv */
} vertex;

typedef struct triangle {
    const dc_draw *draw;
    vertex corners[3];
} triangle;

struct slow_scene {
    const dc_scene *scene;
    triangle *triangles;
    size_t count, capacity;
};

static void apply(const float matrix[16], double vector[4]) {
    double result[4] = {0};
    for (int i = 0; i < 16; i++) {
        result[i % 4] += matrix[i] * vector[i / 4];
    }
    memcpy(vector, result, sizeof result);
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++) {
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

typedef struct inputs {
    float slots[DC_SLOT_COUNT][4];
    float instance[16];
} inputs;

static void morph(const dc_draw *draw, const inputs *in, dc_slot slot, dc_slot targets,
                  double value[4]) {
    for (int i = 0; i < 4; i++) {
        value[i] = in->slots[slot][i];
        for (uint32_t target = 0; i < 3 && target < draw->morph_targets; target++) {
            value[i] +=
                (double)in->slots[DC_SLOT_MORPH_WEIGHTS][target] * in->slots[targets + target][i];
        }
    }
}

/* Two tangents go through the model matrix, and the normal stands on what they become. */
static void world_normal(const dc_part *part, const inputs *in, const double local[3],
                         double normal[3]) {
    double tangents[3][4] = {[2] = {local[0], local[1], local[2]}};
    cross(local, (double[3]){0.31, 0.57, 0.83}, tangents[0]);
    cross(local, tangents[0], tangents[1]);
    for (int i = 0; i < 3; i++) {
        apply(part->transform.m, tangents[i]);
        apply(in->instance, tangents[i]);
    }
    cross(tangents[0], tangents[1], normal);
    const double length = copysign(sqrt(dot(normal, normal)), dot(normal, tangents[2]));
    for (int i = 0; i < 3; i++) {
        normal[i] = length != 0 ? normal[i] / length : 0;
    }
}

static void light(const dc_scene *scene, const double world[4], const double normal[3],
                  double color[4]) {
    double sum[4] = {scene->ambient[0], scene->ambient[1], scene->ambient[2], 1};
    for (const dc_light *lamp = scene->lights; lamp < scene->lights + scene->light_count; lamp++) {
        double towards[3];
        for (int i = 0; i < 3; i++) {
            towards[i] = lamp->position[i] - lamp->position[3] * world[i];
        }
        const double d = sqrt(dot(towards, towards));
        const float *k = lamp->attenuation;
        const double strength = fmax(0, dot(normal, towards) / d) /
                                (lamp->position[3] != 0 ? k[0] + k[1] * d + k[2] * d * d : 1);
        for (int i = 0; i < 3; i++) {
            sum[i] += strength * lamp->color[i];
        }
    }
    for (int i = 0; i < 4; i++) {
        color[i] = fmin(fmax(color[i] * sum[i], 0), 1);
    }
}

static vertex shade_vertex(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                           int64_t number, uint32_t instance) {
    inputs in;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const dc_attribute *attribute = &draw->attributes[slot];
        dc_element_read(scene, attribute, dc_element_index(attribute, part, number, instance),
                        in.slots[slot]);
    }
    for (int i = 0; i < 16; i++) {
        in.instance[i] = in.slots[DC_SLOT_MATRIX + i / 4][i % 4];
    }
    vertex out;
    for (int i = 0; i < 4; i++) {
        out.varyings[i] = (double)in.slots[DC_SLOT_COLOR][i] * in.slots[DC_SLOT_INSTANCE_COLOR][i] *
                          part->color[i];
        out.varyings[4 + i] = in.slots[i < 2 ? DC_SLOT_UV : DC_SLOT_OVERLAY_UV][i % 2];
    }
    morph(draw, &in, DC_SLOT_POSITION, DC_SLOT_MORPH_POSITION, out.clip);
    const float *const orders[][3] = {
        [DC_ORDER_VP_INSTANCE_PART] = {part->transform.m, in.instance, draw->view_projection.m},
        [DC_ORDER_INSTANCE_VP_PART] = {part->transform.m, draw->view_projection.m, in.instance},
        [DC_ORDER_VP_PART_INSTANCE] = {in.instance, part->transform.m, draw->view_projection.m},
    };
    apply(orders[draw->order][0], out.clip);
    apply(orders[draw->order][1], out.clip);
    if (draw->lit) {
        double local[4];
        double normal[3];
        morph(draw, &in, DC_SLOT_NORMAL, DC_SLOT_MORPH_NORMAL, local);
        world_normal(part, &in, local, normal);
        light(scene, out.clip, normal, out.varyings);
    }
    apply(orders[draw->order][2], out.clip);
    return out;
}

static void add_part(slow_scene *slow, const dc_draw *draw, const dc_part *part) {
    dc_error error;
    dc_assembly assembly;
    assert_ok(dc_assembly_create(&assembly, slow->scene, draw, part, &error));
    assert_int_equal(assembly.corners, 3);
    for (uint32_t instance = 0; instance < part->instance_count; instance++) {
        for (uint32_t primitive = 0; primitive < assembly.primitive_count; primitive++) {
            assert_ok(DC_RESERVE(slow->triangles, slow->capacity, slow->count + 1, &error));
            triangle *added = &slow->triangles[slow->count++];
            added->draw = draw;
            uint32_t entries[3];
            dc_assembly_entries(&assembly, primitive, entries);
            for (int i = 0; i < 3; i++) {
                added->corners[i] = shade_vertex(
                    slow->scene, draw, part, dc_assembly_vertex(&assembly, entries[i]), instance);
            }
        }
    }
    dc_assembly_free(&assembly);
}

slow_scene *slow_scene_create(const dc_scene *scene) {
    dc_error error;
    slow_scene *slow = dc_allocate(1, sizeof *slow, &error);
    assert_ok(slow);
    slow->scene = scene;
    for (const dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        for (uint32_t p = 0; p < draw->part_count; p++) {
            add_part(slow, draw, &draw->parts[p]);
        }
    }
    return slow;
}

void slow_scene_free(slow_scene *slow) {
    free(slow->triangles);
    free(slow);
}

/* The point of the triangle's plane that the eye sees at (x, y). Returns whether it is in the
 * triangle, in the view, and on a face that is not culled. */
static bool intersect(const dc_scene *scene, const triangle *shape, double x, double y,
                      vertex *point) {
    const double ray[3] = {2 * x / scene->width - 1, 1 - 2 * y / scene->height, 1};
    double corners[3][3];
    for (int i = 0; i < 3; i++) {
        const double *clip = shape->corners[i].clip;
        memcpy(corners[i], (double[3]){clip[0], clip[1], clip[3]}, sizeof corners[i]);
    }
    double weights[3];
    double normal[3];
    for (int i = 0; i < 3; i++) {
        cross(corners[(i + 1) % 3], corners[(i + 2) % 3], normal);
        weights[i] = dot(normal, ray);
    }
    const double determinant = dot(normal, corners[2]);
    const double sum = weights[0] + weights[1] + weights[2];
    *point = (vertex){0};
    bool inside = determinant != 0;
    for (int i = 0; i < 3; i++) {
        inside = inside && weights[i] / determinant >= 0;
        for (int k = 0; k < 8; k++) {
            point->clip[k % 4] += k < 4 ? weights[i] / sum * shape->corners[i].clip[k] : 0;
            point->varyings[k] += weights[i] / sum * shape->corners[i].varyings[k];
        }
    }
    const bool front = (determinant > 0) != shape->draw->clockwise_front;
    return inside && fabs(point->clip[2]) <= point->clip[3] &&
           shape->draw->cull != (front ? DC_CULL_FRONT : DC_CULL_BACK);
}

static uint32_t wrap_texel(double texel, uint32_t size, dc_wrap wrap) {
    if (wrap == DC_WRAP_CLAMP) {
        return (uint32_t)fmin(fmax(texel, 0), size - 1);
    }
    const double period = wrap == DC_WRAP_MIRROR ? 2.0 * size : size;
    const uint32_t place = (uint32_t)(texel - period * floor(texel / period));
    return place < size ? place : 2 * size - 1 - place;
}

static void add_level(const dc_image *level, const dc_sampler *sampler, dc_filter filter,
                      const double uv[2], double share, double color[4]) {
    const bool linear = filter == DC_FILTER_LINEAR;
    const double x = linear ? uv[0] * level->width - 0.5 : floor(uv[0] * level->width);
    const double y = linear ? uv[1] * level->height - 0.5 : floor(uv[1] * level->height);
    for (int tap = 0; tap < 4; tap++) {
        const double column = floor(x) + (tap & 1);
        const double row = floor(y) + (tap >> 1);
        const uint8_t *texel =
            dc_image_at(level, wrap_texel(column, level->width, sampler->wrap[0]),
                        wrap_texel(row, level->height, sampler->wrap[1]));
        for (int i = 0; i < 4; i++) {
            color[i] += share * (1 - fabs(x - column)) * (1 - fabs(y - row)) * texel[i] / 255;
        }
    }
}

static void sample(const dc_scene *scene, const dc_sampler *sampler, const triangle *shape,
                   int first, double x, double y, double color[4]) {
    const dc_texture *texture = &scene->textures[sampler->texture];
    const double step = 1e-4;
    vertex points[3];
    double scale = 0;
    for (int i = 0; i < 3; i++) {
        intersect(scene, shape, x + (i == 1) * step, y + (i == 2) * step, &points[i]);
        scale = fmax(scale, hypot((points[i].varyings[first] - points[0].varyings[first]) *
                                      texture->levels[0].width,
                                  (points[i].varyings[first + 1] - points[0].varyings[first + 1]) *
                                      texture->levels[0].height) /
                                step);
    }
    double level = sampler->mipmap == DC_MIPMAP_NONE
                       ? 0
                       : fmin(fmax(log2(scale), 0), texture->level_count - 1);
    level = sampler->mipmap == DC_MIPMAP_NEAREST ? round(level) : level;
    const dc_filter filter = scale > 1 ? sampler->minify : sampler->magnify;
    memset(color, 0, 4 * sizeof *color);
    add_level(&texture->levels[(int)floor(level)], sampler, filter, points[0].varyings + first,
              1 - (level - floor(level)), color);
    add_level(&texture->levels[(int)ceil(level)], sampler, filter, points[0].varyings + first,
              level - floor(level), color);
}

static void shade_fragment(const dc_scene *scene, const triangle *shape, const vertex *point,
                           double x, double y, double color[4]) {
    double texel[4] = {1, 1, 1, 1};
    double overlay[4] = {0};
    if (shape->draw->texture.enabled) {
        sample(scene, &shape->draw->texture, shape, 4, x, y, texel);
    }
    if (shape->draw->overlay.enabled) {
        sample(scene, &shape->draw->overlay, shape, 6, x, y, overlay);
    }
    for (int i = 0; i < 4; i++) {
        color[i] = point->varyings[i] *
                   (i < 3 ? texel[i] * (1 - overlay[3]) + overlay[i] * overlay[3] : texel[3]);
    }
}

static void write_color(dc_alpha mode, const double fragment[4], double color[4]) {
    const double cover = mode == DC_ALPHA_BLEND ? fmin(fmax(fragment[3], 0), 1) : 1;
    for (int i = 0; i < 4; i++) {
        const double source = i == 3 && mode != DC_ALPHA_KEEP ? 1 : fmin(fmax(fragment[i], 0), 1);
        color[i] = round(255 * source * cover + color[i] * (1 - cover));
    }
}

bool slow_color_at(const slow_scene *slow, double x, double y, double color[4]) {
    const dc_scene *scene = slow->scene;
    double depth = 1;
    bool certain = true;
    for (int i = 0; i < 4; i++) {
        color[i] = round(255.0 * scene->background[i]);
    }
    for (const triangle *shape = slow->triangles; shape < slow->triangles + slow->count; shape++) {
        const dc_draw *draw = shape->draw;
        vertex point;
        if (!intersect(scene, shape, x, y, &point)) {
            continue;
        }
        const double z = point.clip[2] / point.clip[3];
        const bool tested = draw->depth_test != DC_DEPTH_OFF;
        certain = certain && !(tested && fabs(z - depth) < DEPTH_TIE);
        if (tested && z >= depth) {
            continue;
        }
        double fragment[4];
        shade_fragment(scene, shape, &point, x, y, fragment);
        if (draw->alpha_cutoff > 0) {
            certain = certain && fabs(fragment[3] - draw->alpha_cutoff) > ALPHA_TIE;
            if (fragment[3] < draw->alpha_cutoff) {
                continue;
            }
        }
        depth = tested && !draw->depth_read_only ? z : depth;
        write_color(draw->alpha, fragment, color);
    }
    return certain;
}
