#include "ref/kernel/blit.h"

#include "ref/kernel/texel.h"
#include "ref/kernel/texture_points.h"

typedef enum blit_way {
    BY_LOOKUP, /* any blit */
    BY_MOVING, /* rows as they are, but for channels that the destination lacks */
    BY_MEANS   /* of four packed texels: the samples of a pixel, or a 2x2 box */
} blit_way;

typedef struct blit_job {
    const surface_layer *from, *to;
    const dc_action_blit *action;
    dc_window_box box; /* what is written */
    blit_way way;
    bool has_texels, has_stencil, is_linear, encodes_srgb;
    uint32_t kept, added; /* bits of a packed texel */
    dc_texture_view view;
} blit_job;

/* Where the centre of that destination pixel lies in the source. */
static double source_at(const dc_action_blit *action, int axis, int32_t pixel) {
    const int32_t *from = action->source + axis;
    const int32_t *to = action->destination + axis;
    return from[0] + (pixel + 0.5 - to[0]) * (from[2] - from[0]) / (to[2] - to[0]);
}

/* Narrows a range of pixels to those of the destination box whose source exists. */
static void narrow(const dc_action_blit *action, int axis, uint32_t source_size, int32_t *first,
                   int32_t *count) {
    const int32_t *to = action->destination + axis;
    int32_t end = DC_MIN(*first + *count, DC_MAX(to[0], to[2]));
    *first = DC_MAX(*first, DC_MIN(to[0], to[2]));
    while (*first < end && !(source_at(action, axis, *first) >= 0 &&
                             source_at(action, axis, *first) < source_size)) {
        ++*first;
    }
    while (*first < end && !(source_at(action, axis, end - 1) >= 0 &&
                             source_at(action, axis, end - 1) < source_size)) {
        end--;
    }
    *count = action->source[axis] == action->source[axis + 2] ? 0 : DC_MAX(end - *first, 0);
}

INLINE uint32_t sample_of(const surface_layer *layer, uint32_t sample) {
    return sample < layer->samples ? sample : 0;
}

static void move_row(const blit_job *job, int32_t y, uint32_t sample) {
    const uint8_t *from = texel_address(job->from, false, sample_of(job->from, sample),
                                        (int32_t)source_at(job->action, 0, job->box.x),
                                        (int32_t)source_at(job->action, 1, y));
    uint8_t *to = texel_address(job->to, false, sample, job->box.x, y);
    const size_t width = (size_t)job->box.width;
    const uint32_t kept = job->kept;
    const uint32_t added = job->added;
    if (kept == UINT32_MAX) {
        memmove(to, from, width * dc_texel_size(job->to->format));
        return;
    }
    for (size_t x = 0; x < width; x++) {
        uint32_t texel;
        memcpy(&texel, from + 4 * x, 4);
        texel = (texel & kept) | added;
        memcpy(to + 4 * x, &texel, 4);
    }
}

/* Of each byte, with a half rounded up. */
INLINE uint32_t halfway(uint32_t a, uint32_t b) {
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f);
}

/* It rounds twice, as a lookup does. */
INLINE void take_means(const uint8_t *const from[4], size_t step, size_t width, uint32_t kept,
                       uint32_t added, uint8_t *restrict to) {
    for (size_t x = 0; x < width; x++) {
        uint32_t texels[4];
        for (int i = 0; i < 4; i++) {
            memcpy(&texels[i], from[i] + step * x, 4);
        }
        const uint32_t mean =
            (halfway(halfway(texels[0], texels[1]), halfway(texels[2], texels[3])) & kept) | added;
        memcpy(to + 4 * x, &mean, 4);
    }
}

static void average_row(const blit_job *job, int32_t y) {
    const double at[2] = {source_at(job->action, 0, job->box.x), source_at(job->action, 1, y)};
    uint8_t *to = texel_address(job->to, false, 0, job->box.x, y);
    if (job->is_linear) {
        const uint8_t *low =
            texel_address(job->from, false, 0, (int32_t)at[0] - 1, (int32_t)at[1] - 1);
        const uint8_t *high = low + 4 * (size_t)job->from->level->width;
        take_means((const uint8_t *[4]){low, low + 4, high, high + 4}, 8, (size_t)job->box.width,
                   job->kept, job->added, to);
    } else {
        const uint8_t *planes[4];
        for (uint32_t i = 0; i < 4; i++) {
            planes[i] = texel_address(job->from, false, i, (int32_t)at[0], (int32_t)at[1]);
        }
        take_means(planes, 4, (size_t)job->box.width, job->kept, job->added, to);
    }
}

/* As a lookup takes it: normalized for a linear filter, and else a texel's number. */
static vfloat coordinate_of(const blit_job *job, int axis, int32_t pixel) {
    const double at = source_at(job->action, axis, pixel);
    const uint32_t size = axis ? job->from->level->height : job->from->level->width;
    return job->is_linear ? splat((float)(at / size)) : (vfloat)splat_int((int32_t)at);
}

static void look_up_run(const blit_job *job, const dc_row at[3], uint32_t sample, uint32_t count,
                        dc_row colors[4]) {
    dc_row sample_row;
    fill_row(&sample_row, DC_ROW_LANES / LANES, (vfloat)splat_uint(sample));
    const dc_texture_request request = {
        .operation = job->is_linear ? DC_TEXTURE_SAMPLE : DC_TEXTURE_FETCH,
        .coordinates = {&at[0], &at[1], &at[2]},
        .lod = job->is_linear ? NULL : &sample_row,
        .results = {&colors[0], &colors[1], &colors[2], &colors[3]},
    };
    look_up_texture(&job->view, &request, count);
}

/* `colors` has the first sample. Depths and integers keep that one. */
static void resolve_run(const blit_job *job, const dc_row at[3], uint32_t count, dc_row colors[4]) {
    const uint32_t taken =
        job->view.is_integer || job->from->format->depth_bits ? 1 : job->from->samples;
    for (uint32_t sample = 1; sample < taken; sample++) {
        dc_row more[4];
        look_up_run(job, at, sample, count, more);
        const float scale = sample + 1 < taken ? 1 : 1 / (float)taken;
        for (int i = 0; i < 4; i++) {
            for (size_t vector = 0; vector * LANES < count; vector++) {
                set_row_vector(&colors[i], vector,
                               (row_vector(&colors[i], vector) + row_vector(&more[i], vector)) *
                                   scale);
            }
        }
    }
}

static void store_run(const blit_job *job, const dc_row colors[4], uint32_t count, uint8_t *to) {
    const size_t size = dc_texel_size(job->to->format);
    lane_offsets offsets;
    spill(&offsets, (vuint)lane_numbers() * 16);
    for (size_t vector = 0; vector * LANES < count; vector++) {
        const vfloat color[4] = {row_vector(&colors[0], vector), row_vector(&colors[1], vector),
                                 row_vector(&colors[2], vector), row_vector(&colors[3], vector)};
        vint texels[4];
        vint last[4]; /* the row may end within a vector */
        encode_texels(job->to->format, job->encodes_srgb, color, texels);
        const bool is_whole = (vector + 1) * LANES <= count;
        void *place = is_whole ? (void *)(to + vector * LANES * size) : last;
        if (size == 4) {
            store_int(place, texels[0]);
        } else {
            scatter_rows(place, &offsets,
                         (vfloat[4]){(vfloat)texels[0], (vfloat)texels[1], (vfloat)texels[2],
                                     (vfloat)texels[3]});
        }
        if (!is_whole) {
            memcpy(to + vector * LANES * size, last, count % LANES * size);
        }
    }
}

static void look_up_rows(const blit_job *job, int32_t first_row, int32_t end_row) {
    const surface_layer *from = job->from;
    dc_row at[3] = {{{0}}};
    dc_row colors[4];
    fill_row(&at[2], DC_ROW_LANES / LANES,
             !job->is_linear ? (vfloat)splat_uint(from->layer)
                             : splat(from->slice > 0 ? from->slice : (float)from->layer));
    for (int32_t x = job->box.x, end = x + job->box.width; x < end; x += (int32_t)DC_ROW_LANES) {
        const uint32_t count = DC_MIN((uint32_t)(end - x), DC_ROW_LANES);
        for (uint32_t i = 0; i < count; i++) {
            at[0].words[i] = ((vuint)coordinate_of(job, 0, x + (int32_t)i))[0];
        }
        for (int32_t y = first_row; y < end_row; y++) {
            fill_row(&at[1], DC_ROW_LANES / LANES, coordinate_of(job, 1, y));
            for (uint32_t sample = 0; sample < job->to->samples; sample++) {
                look_up_run(job, at, sample_of(from, sample), count, colors);
                if (job->to->samples == 1) {
                    resolve_run(job, at, count, colors);
                }
                store_run(job, colors, count, texel_address(job->to, false, sample, x, y));
            }
        }
    }
}

/* Source texels for each destination pixel: negative for a flip. */
static double scale_of(const dc_action_blit *action, int axis) {
    return (double)(action->source[axis + 2] - action->source[axis]) /
           (action->destination[axis + 2] - action->destination[axis]);
}

static void blit_stencil_row(const blit_job *job, int32_t y, uint32_t sample) {
    const uint8_t *from = texel_address(job->from, true, sample_of(job->from, sample), 0,
                                        (int32_t)source_at(job->action, 1, y));
    uint8_t *to = texel_address(job->to, true, sample, job->box.x, y);
    if (scale_of(job->action, 0) == 1) {
        memmove(to, from + (int32_t)source_at(job->action, 0, job->box.x), (size_t)job->box.width);
        return;
    }
    for (int32_t i = 0; i < job->box.width; i++) {
        to[i] = from[(int32_t)source_at(job->action, 0, job->box.x + i)];
    }
}

static void blit_band(void *context, size_t band, uint32_t worker) {
    (void)worker;
    const blit_job *job = context;
    const int32_t first = job->box.y + (int32_t)(band * BAND_ROWS);
    const int32_t end = DC_MIN(first + (int32_t)BAND_ROWS, job->box.y + job->box.height);
    if (job->has_texels && job->way == BY_LOOKUP) {
        look_up_rows(job, first, end);
    }
    for (uint32_t sample = 0; sample < job->to->samples; sample++) {
        for (int32_t y = first; y < end; y++) {
            if (job->has_texels && job->way == BY_MOVING) {
                move_row(job, y, sample);
            } else if (job->has_texels && job->way == BY_MEANS) {
                average_row(job, y);
            }
            if (job->has_stencil) {
                blit_stencil_row(job, y, sample);
            }
        }
    }
}

static blit_way choose_way(const blit_job *job, bool decodes_srgb) {
    const surface_layer *from = job->from;
    const surface_layer *to = job->to;
    const double scale[2] = {scale_of(job->action, 0), fabs(scale_of(job->action, 1))};
    const bool keeps_bytes = from->format->layout == DC_TEXELS_RGBA8 &&
                             holds_plain_bytes(to->format) && decodes_srgb == job->encodes_srgb;
    const bool resolves = from->samples > to->samples && !from->format->depth_bits &&
                          !dc_format_is_integer(from->format);
    const bool same_size = scale[0] == 1 && scale[1] == 1 && from->slice == 0;
    if (same_size && !resolves && (keeps_bytes || from->format == to->format)) {
        return BY_MOVING;
    }
    const bool halves = job->is_linear && scale[0] == 2 && scale_of(job->action, 1) == 2 &&
                        from->slice == 0 && to->samples == 1 &&
                        source_at(job->action, 0, job->box.x) >= 1 &&
                        source_at(job->action, 1, job->box.y) >= 1;
    return keeps_bytes && !decodes_srgb && (halves || (same_size && resolves)) &&
                   (from->level != to->level || from->layer != to->layer)
               ? BY_MEANS
               : BY_LOOKUP;
}

void blit_layer(const surface_layer *from, const surface_layer *to, const dc_action_blit *action,
                dc_pool *pool) {
    const bool decodes_srgb = action->converts_srgb && from->format->srgb;
    blit_job job = {
        .from = from,
        .to = to,
        .action = action,
        .box = box_within(action->area, to->level),
        .has_texels = action->color || action->depth,
        .has_stencil = action->stencil && from->level->stencil && to->level->stencil,
        .is_linear = action->filter == DC_FILTER_LINEAR && from->samples == 1 &&
                     !dc_format_is_integer(from->format),
        .encodes_srgb = action->converts_srgb && to->format->srgb,
        .kept = UINT32_MAX,
    };
    narrow(action, 0, from->level->width, &job.box.x, &job.box.width);
    narrow(action, 1, from->level->height, &job.box.y, &job.box.height);
    if (!job.box.width || !job.box.height) {
        return;
    }
    job.way = choose_way(&job, decodes_srgb);
    if (from->format != to->format && holds_plain_bytes(to->format)) {
        job.kept = channel_bytes(dc_format_channels(to->format));
        job.added = 0xff000000 & ~job.kept;
    }
    dc_sampling sampling = dc_sampling_create(0);
    sampling.base_level = sampling.max_level = (uint32_t)(from->level - from->storage->levels);
    sampling.wrap[0] = sampling.wrap[1] = sampling.wrap[2] = DC_WRAP_CLAMP;
    sampling.skips_srgb_decode = !decodes_srgb;
    const dc_surface_kind filtered = from->slice > 0 ? DC_SURFACE_3D : DC_SURFACE_2D_ARRAY;
    job.view = dc_texture_view_create(
        from->storage, job.is_linear ? filtered : DC_SURFACE_MULTISAMPLE_ARRAY, &sampling);
    /* GL leaves an overlap undefined. On one thread it is at least always the same. */
    for_bands(from->level == to->level && from->layer == to->layer ? NULL : pool, job.box,
              blit_band, &job);
}
