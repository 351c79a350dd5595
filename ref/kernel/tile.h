/* One tile of the image, while a thread draws it. Its triangles come in segments of one pass. */
#ifndef DC_REF_KERNEL_TILE_H
#define DC_REF_KERNEL_TILE_H

#include "ref/frame.h"
#include "ref/kernel/sample.h"

/* A block is the pixels of one vector. A tile's buffers hold block after block, row by row. */
enum {
    BLOCK_WIDTH_BITS = 2,
    BLOCK_WIDTH = 1 << BLOCK_WIDTH_BITS,
    BLOCK_HEIGHT = LANES / BLOCK_WIDTH
};
#define BLOCK_COLUMNS (DC_TILE_SIDE / BLOCK_WIDTH)
#define BLOCK_ROWS (DC_TILE_SIDE / BLOCK_HEIGHT)
#define TILE_BLOCKS (BLOCK_COLUMNS * BLOCK_ROWS)

/* A zone is a sixteenth of a tile, for rejecting hidden triangles. */
#define ZONE_BITS (DC_TILE_BITS - 2)

#define SEGMENT_TRIANGLES 4096U

/* The low bit of `shading`; the rest is the call's `sampling`. So 0 is one flat colour. */
#define SHADING_SMOOTH 1

/* A triangle's varyings over the tile, in rows of four for gather_rows. At (dx, dy) from the
 * origin, a varying is value + (per_x * dx + per_y * dy) / q, and q, which is 1 / w, is linear. */
typedef struct planes {
    float origin[2];
    int32_t shading;
    uint32_t pixel; /* the flat colour; otherwise the bits that every pixel has set */
    float q, q_per_x, q_per_y;
    uint32_t call;
    struct plane_rows {
        float value[4], per_x[4], per_y[4];
    } color, uv;
} planes;

/* Blocks of fragments that wait to be shaded together. */
typedef struct block_batch {
    samples texture, overlay;
    vfloat colors[SAMPLE_VECTORS][4]; /* before texturing */
    vfloat depths[SAMPLE_VECTORS];
    vmask lanes[SAMPLE_VECTORS];
    uint32_t blocks[SAMPLE_VECTORS];
    int32_t places[SAMPLE_VECTORS]; /* of the triangle in the first lane */
    uint32_t first_samples[SAMPLE_VECTORS];
    uint32_t count;
    const dc_draw *draw;
} block_batch;

typedef struct tile {
    block_batch batch;
    vfloat depth[TILE_BLOCKS];
    vint color[TILE_BLOCKS];
    vint winner[TILE_BLOCKS];           /* a triangle's place in the segment, from 1; 0 for none */
    int32_t second_winner[TILE_BLOCKS]; /* of a block that has just two */
    planes planes[SEGMENT_TRIANGLES + 1];
    dc_entry entries[SEGMENT_TRIANGLES];
    uint32_t records[SEGMENT_TRIANGLES + 1]; /* byte offsets into the frame's triangles, by place */
    int32_t queue[SEGMENT_TRIANGLES + LANES]; /* places, in the order of the work at hand */
    uint8_t has_planes[SEGMENT_TRIANGLES + 1], visible[SEGMENT_TRIANGLES + 1];

    float zone_farthest[16]; /* no depth in the zone is greater */
    float farthest;
    uint32_t blocks_since_survey;

    const dc_rendering *frame;
    int32_t left, top, width, height; /* in pixels, within the image */
    uint32_t count;                   /* of the segment's triangles */
    int32_t first_row, last_row;      /* of the blocks that the segment touched */
} tile;

/* The triangle records of a vector of places, with x and y relative to the tile. */
typedef struct triangle_lanes {
    vint x[3], y[3];
    vfloat z[3], inverse_w[3];
    vint call, instance, primitive, flags;
} triangle_lanes;

INLINE vint block_x(void) {
    return lane_numbers() % BLOCK_WIDTH;
}

INLINE vint block_y(void) {
    return lane_numbers() / BLOCK_WIDTH;
}

INLINE void locate_records(const tile *work, const int32_t *places, lane_offsets *records) {
    for (int lane = 0; lane < LANES; lane++) {
        records->at[lane] = work->records[places[lane]];
    }
    __asm__("" : "+m"(*records));
}

INLINE void load_triangles(const tile *work, const lane_offsets *records, triangle_lanes *lanes) {
    const dc_triangle *triangles = work->frame->triangles;
    vfloat fields[4];
    for (int corner = 0; corner < 3; corner++) {
        gather_rows(&triangles->corners[corner], records, fields);
        lanes->x[corner] = (vint)fields[0] - work->left * DC_SUBPIXELS;
        lanes->y[corner] = (vint)fields[1] - work->top * DC_SUBPIXELS;
        lanes->z[corner] = fields[2];
        lanes->inverse_w[corner] = fields[3];
    }
    gather_rows(&triangles->call, records, fields);
    lanes->call = (vint)fields[0];
    lanes->instance = (vint)fields[1];
    lanes->primitive = (vint)fields[2];
    lanes->flags = (vint)fields[3];
}

/* How the barycentric coordinates of corners 1 and 2 change with each pixel in x and y. */
typedef struct gradients {
    vfloat per_x[2], per_y[2];
} gradients;

INLINE gradients gradients_of(const triangle_lanes *lanes, vfloat doubled_area) {
    const vfloat scale = DC_SUBPIXELS / doubled_area;
    return (gradients){
        {to_float(lanes->y[2] - lanes->y[0]) * scale, to_float(lanes->y[0] - lanes->y[1]) * scale},
        {to_float(lanes->x[0] - lanes->x[2]) * scale, to_float(lanes->x[1] - lanes->x[0]) * scale},
    };
}

/* Ends the queue with copies of its last place, up to a whole vector. */
INLINE void pad_queue(tile *work, uint32_t count) {
    store_int(work->queue + count, splat_int(count ? work->queue[count - 1] : 0));
}

/* Finds each pixel's winner among the segment's triangles; blended ones are shaded at once. */
#define rasterize_segment KERNEL(rasterize_segment)
void rasterize_segment(tile *work, dc_pass pass);

/* Fills in the planes of the triangles at a vector of places. */
#define compute_planes KERNEL(compute_planes)
void compute_planes(tile *work, const int32_t *places);

/* Shades each pixel that the segment won, once. */
#define shade_winners KERNEL(shade_winners)
void shade_winners(tile *work);

#endif
