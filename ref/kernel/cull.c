#include "ref/kernel/cull.h"

#include "ref/clip.h"

/* A vertex outside the guard band or the depth range has this x, and its outcode for y. */
#define UNPROJECTED (-(1 << 29))

/* What a vector of triangles is binned by. */
typedef struct survey {
    uint32_t visible, crossing; /* lane bits */
    _Alignas(4 * LANES) uint32_t spans[LANES];
    uint32_t nearness[LANES];
} survey;

static void guard_band(const dc_scene *scene, float guard[2]) {
    guard[0] = 2.0F * DC_GUARD_BAND / (float)scene->width;
    guard[1] = 2.0F * DC_GUARD_BAND / (float)scene->height;
}

INLINE vint snap(vfloat normalized, uint32_t pixels) {
    const float limit = DC_GUARD_BAND * DC_SUBPIXELS;
    const int32_t half = (int32_t)pixels * (DC_SUBPIXELS / 2);
    return round_to_int(clamp(normalized * (float)half, -limit, limit)) + (half - DC_SUBPIXELS / 2);
}

INLINE void project(const dc_scene *scene, const vfloat clip[4], vfloat window[4]) {
    const vfloat inverse_w = 1 / clip[3];
    window[0] = (vfloat)snap(clip[0] * inverse_w, scene->width);
    window[1] = (vfloat)snap(-clip[1] * inverse_w, scene->height);
    window[2] = clamp(clip[2] / clip[3], -1, 1);
    window[3] = inverse_w;
}

INLINE void store_vertices(dc_window_vertex *vertices, const vfloat window[4]) {
    static const lane_offsets in_a_row = {{0, 16, 32, 48,
#if LANES > 4
                                           64, 80, 96, 112,
#endif
#if LANES > 8
                                           128, 144, 160, 176, 192, 208, 224, 240
#endif
    }};
    scatter_rows(vertices, &in_a_row, window);
}

/* A bit for each side of the view that the vertex is beyond. */
INLINE vint outcodes(const vfloat clip[4]) {
    vint codes = {0};
    for (int axis = 0; axis < 3; axis++) {
        codes = choose_int(less(clip[3], clip[axis]), codes | splat_int(1 << 2 * axis), codes);
        codes = choose_int(less(clip[axis], -clip[3]), codes | splat_int(2 << 2 * axis), codes);
    }
    return codes;
}

static void project_group(const dc_scene *scene, primitive_group *group) {
    float guard[2];
    guard_band(scene, guard);
    for (uint32_t first = 0; first < group->vertex_count; first += LANES) {
        vfloat clip[4];
        for (int i = 0; i < 4; i++) {
            clip[i] = load(group->clip[i] + first);
        }
        vfloat window[4];
        project(scene, clip, window);
        const vmask inside = at_most(absolute(clip[0]), clip[3] * guard[0]) &
                             at_most(absolute(clip[1]), clip[3] * guard[1]) &
                             at_most(absolute(clip[2]), clip[3]) &
                             equal(clip[3], clamp(clip[3], 0x1p-100F, 0x1p100F));
        if (lane_bits(inside) != ALL_LANES) {
            window[0] = choose(inside, window[0], (vfloat)splat_int(UNPROJECTED));
            window[1] = choose(inside, window[1], (vfloat)outcodes(clip));
        }
        store_vertices(group->window + first, window);
    }
}

/* Which way round a triangle must run to be culled: the sign of its area, with y down. */
static float culled_sign(const dc_draw *draw) {
    if (draw->cull == DC_CULL_NONE || draw->mode < DC_TRIANGLES) {
        return 0;
    }
    return (draw->cull == DC_CULL_BACK) != draw->clockwise_front ? 1 : -1;
}

/* The lanes whose triangles can reach only the four pixel centres from (column, row) on, and miss
 * them all. A dense mesh has many. The products are small enough to be exact. */
INLINE vmask between_centres(const vint x[3], const vint y[3], vint column, vint row, vfloat area) {
    const vint side = (vint)area & INT32_MIN;
    vfloat dx[3];
    vfloat dy[3];
    vfloat reach = splat(0);
    for (int i = 0; i < 3; i++) {
        dx[i] = to_float(x[i] - column * DC_SUBPIXELS);
        dy[i] = to_float(y[i] - row * DC_SUBPIXELS);
        reach = maximum(reach, maximum(absolute(dx[i]), absolute(dy[i])));
        dy[i] = (vfloat)((vint)dy[i] ^ side);
    }
    const vfloat down = (vfloat)((vint)splat(DC_SUBPIXELS) ^ side);
    vfloat least[4];
    for (int from = 0; from < 3; from++) {
        const int to = (from + 1) % 3;
        const vfloat edge = dx[from] * dy[to] - dx[to] * dy[from];
        const vfloat per_x = (dy[from] - dy[to]) * DC_SUBPIXELS;
        const vfloat per_y = (dx[to] - dx[from]) * down;
        const vfloat at[4] = {edge, edge + per_x, edge + per_y, edge + per_x + per_y};
        for (int centre = 0; centre < 4; centre++) {
            least[centre] = from ? minimum(least[centre], at[centre]) : at[centre];
        }
    }
    return less(reach, splat(2 * DC_SUBPIXELS)) &
           less(maximum(maximum(least[0], least[1]), maximum(least[2], least[3])), splat(0));
}

INLINE void survey_triangles(const dc_scene *scene, const dc_window_vertex *vertices,
                             const lane_offsets *const corners[3], float culled, survey *result) {
    vint x[3];
    vint y[3];
    vfloat nearest = splat(1);
    vmask unprojected[3];
    for (int corner = 0; corner < 3; corner++) {
        vfloat fields[4];
        gather_rows(vertices, corners[corner], fields);
        x[corner] = (vint)fields[0];
        y[corner] = (vint)fields[1];
        nearest = minimum(nearest, fields[2]);
        unprojected[corner] = equal_int(x[corner], splat_int(UNPROJECTED));
    }
    const vmask outside =
        unprojected[0] & unprojected[1] & unprojected[2] & any_bit(y[0] & y[1] & y[2]);
    const vmask cut = unprojected[0] | unprojected[1] | unprojected[2];
    vint columns[2];
    vint rows[2];
    const vmask on_screen = pixel_range(x, (int32_t)scene->width - 1, columns) &
                            pixel_range(y, (int32_t)scene->height - 1, rows);
    const vfloat area = doubled_area(x, y);
    const vmask facing = invert(equal(area, splat(0))) & at_most(area * culled, splat(0));
    result->visible = lane_bits(on_screen & facing & invert(cut));
    if (result->visible & lane_bits(less(absolute(area), splat(2 * DC_SUBPIXELS * DC_SUBPIXELS)))) {
        result->visible &= ~lane_bits(between_centres(x, y, columns[0], rows[0], area));
    }
    result->crossing = lane_bits(cut & invert(outside));
    store_int(result->spans,
              (vint)((vuint)columns[0] >> DC_TILE_BITS | (vuint)rows[0] >> DC_TILE_BITS << 8 |
                     (vuint)columns[1] >> DC_TILE_BITS << 16 |
                     (vuint)rows[1] >> DC_TILE_BITS << 24));
    /* Five bits of exponent and the top of the mantissa: 1 - z falls off as 1 / distance. */
    const vint bits = (vint)maximum(1 - nearest, splat(0x1p-24F)) - (vint)splat(0x1p-24F);
    store_int(result->nearness, bits >> (28 - DC_NEARNESS_BITS));
}

/* The cursors of a dc_bins, held in registers while triangles are added. */
typedef struct bin_writer {
    dc_triangle *triangles;
    dc_entry *entries;
    uint32_t *spans;
    dc_entry base;
    uint32_t record;
} bin_writer;

INLINE bin_writer open_bins(const bin_target *target) {
    const dc_bins *bins = target->bins;
    return (bin_writer){target->frame->triangles, bins->unsorted + bins->count,
                        bins->spans + bins->count, target->base, bins->next_record};
}

INLINE void close_bins(const bin_target *target, const bin_writer *writer) {
    target->bins->count = (uint32_t)(writer->spans - target->bins->spans);
    target->bins->next_record = writer->record;
}

INLINE dc_triangle *add_triangle(bin_writer *writer, const dc_window_vertex *vertices,
                                 const lane_offsets *const corners[3], const survey *surveyed,
                                 int lane) {
    dc_triangle *triangle = &writer->triangles[writer->record];
    for (int corner = 0; corner < 3; corner++) {
        memcpy(&triangle->corners[corner], (const char *)vertices + corners[corner]->at[lane],
               sizeof *vertices);
    }
    *writer->entries++ =
        writer->base | (dc_entry)writer->record++ << DC_NEARNESS_BITS | surveyed->nearness[lane];
    *writer->spans++ = surveyed->spans[lane];
    return triangle;
}

INLINE void label_triangle(dc_triangle *triangle, const primitive_group *group, uint32_t call,
                           uint32_t place, uint32_t flags) {
    triangle->call = call;
    triangle->instance = group->instances[group->members[place]];
    triangle->primitive = group->primitives[place];
    triangle->flags = flags;
}

/* Clips a primitive, and returns the corners of the polygon to fill for it. */
static uint32_t outline(const dc_scene *scene, const dc_call *call, const primitive_group *group,
                        uint32_t place, dc_window_vertex *vertices, dc_weights *weights) {
    dc_clip_vertex polygon[DC_MAX_CLIPPED_CORNERS];
    for (uint32_t corner = 0; corner < call->assembly.corners; corner++) {
        for (int i = 0; i < 4; i++) {
            polygon[corner].position[i] =
                group->clip[i][group->corners[corner][place] / sizeof *vertices];
        }
    }
    float guard[2];
    guard_band(scene, guard);
    const uint32_t count = dc_clip(polygon, call->assembly.corners, guard);
    for (uint32_t first = 0; first < count; first += LANES) {
        vfloat clip[4] = {0};
        for (uint32_t i = first; i < count && i < first + LANES; i++) {
            for (int axis = 0; axis < 4; axis++) {
                clip[axis][i - first] = (float)polygon[i].position[axis];
            }
            weights[i] = (dc_weights){(float)polygon[i].weights[0], (float)polygon[i].weights[1]};
        }
        vfloat window[4];
        project(scene, clip, window);
        store_vertices(vertices + first, window);
    }
    if (count == 0 || call->assembly.corners == 3) {
        return count;
    }
    dc_widen(vertices, weights, count, call->draw->point_size);
    return 4;
}

static __attribute__((noinline)) void bin_outline(const primitive_group *group, uint32_t place,
                                                  const bin_target *target) {
    const dc_scene *scene = target->frame->scene;
    const dc_call *call = &target->frame->calls[target->call];
    dc_window_vertex vertices[DC_MAX_CLIPPED_CORNERS + LANES];
    dc_weights weights[DC_MAX_CLIPPED_CORNERS];
    const uint32_t count = outline(scene, call, group, place, vertices, weights);
    bin_writer writer = open_bins(target);
    for (uint32_t first = 0; first + 2 < count; first += LANES) {
        const vint second =
            min_int(lane_numbers() + (int32_t)first + 1, splat_int((int32_t)count - 2));
        lane_offsets fan[3] = {0};
        spill(&fan[1], (vuint)second * (uint32_t)sizeof *vertices);
        spill(&fan[2], (vuint)(second + 1) * (uint32_t)sizeof *vertices);
        const lane_offsets *const corners[3] = {&fan[0], &fan[1], &fan[2]};
        survey surveyed;
        survey_triangles(scene, vertices, corners, culled_sign(call->draw), &surveyed);
        for (uint32_t lanes = surveyed.visible & lane_bits(first_lanes(count - 2 - first));
             lanes;) {
            const int lane = take_lane(&lanes);
            label_triangle(add_triangle(&writer, vertices, corners, &surveyed, lane), group,
                           target->call, place, call->flags | DC_TRIANGLE_CLIPPED);
            dc_triangle *extra = &writer.triangles[writer.record++];
            for (int corner = 0; corner < 3; corner++) {
                extra->weights[corner] = weights[fan[corner].at[lane] / sizeof *vertices];
            }
        }
    }
    close_bins(target, &writer);
}

static void bin_triangles(const primitive_group *group, const bin_target *target) {
    const dc_scene *scene = target->frame->scene;
    const uint32_t call = target->call;
    const uint32_t flags = target->frame->calls[call].flags;
    const float culled = culled_sign(target->frame->calls[call].draw);
    bin_writer writer = open_bins(target);
    for (uint32_t first = 0; first < group->primitive_count; first += LANES) {
        const lane_offsets *const corners[3] = {(const void *)(group->corners[0] + first),
                                                (const void *)(group->corners[1] + first),
                                                (const void *)(group->corners[2] + first)};
        survey surveyed;
        survey_triangles(scene, group->window, corners, culled, &surveyed);
        const uint32_t present = lane_bits(first_lanes(group->primitive_count - first));
        for (uint32_t lanes = (surveyed.visible | surveyed.crossing) & present; lanes;) {
            const int lane = take_lane(&lanes);
            const uint32_t place = first + (uint32_t)lane;
            if (surveyed.crossing >> lane & 1) {
                close_bins(target, &writer);
                bin_outline(group, place, target);
                writer = open_bins(target);
            } else {
                label_triangle(add_triangle(&writer, group->window, corners, &surveyed, lane),
                               group, call, place, flags);
            }
        }
    }
    close_bins(target, &writer);
}

void bin_group(primitive_group *group, const bin_target *target) {
    if (target->frame->calls[target->call].assembly.corners == 3) {
        project_group(target->frame->scene, group);
        bin_triangles(group, target);
        return;
    }
    for (uint32_t place = 0; place < group->primitive_count; place++) {
        bin_outline(group, place, target);
    }
}
