/* Reading the planes of a block's pixels, which is cheaper the fewer triangles they belong to. */
#ifndef DC_REF_KERNEL_PLANE_SOURCE_H
#define DC_REF_KERNEL_PLANE_SOURCE_H

#include "ref/kernel/tile.h"

/* How many winners a block has. None, place 0, counts as one of them. */
typedef enum crowd {
    ONE_TRIANGLE,
    TWO_TRIANGLES,
    MANY_TRIANGLES,
    CROWD_KINDS
} crowd;

typedef struct plane_source {
    const lane_offsets *offsets; /* of many, from `first` */
    vmask in_second;
    const planes *first, *second;
    crowd winners; /* a constant wherever this is inlined */
} plane_source;

/* `place` is the triangle of the block's first lane. `offsets` must outlast the result. */
INLINE plane_source find_planes(const tile *work, crowd winners, uint32_t block, int32_t place,
                                lane_offsets *offsets) {
    plane_source source = {.offsets = offsets, .first = &work->planes[place], .winners = winners};
    if (winners == TWO_TRIANGLES) {
        source.second = &work->planes[work->second_winner[block]];
        source.in_second = equal_int(work->winner[block], splat_int(work->second_winner[block]));
    } else if (winners == MANY_TRIANGLES) {
        source.first = work->planes;
        spill(offsets, (vuint)work->winner[block] * (uint32_t)sizeof(planes));
    }
    return source;
}

INLINE vfloat splat_field(const planes *triangle, size_t offset) {
    int32_t bits;
    memcpy(&bits, (const char *)triangle + offset, sizeof bits);
    return (vfloat)splat_int(bits);
}

/* The four values from `offset` on in each lane's planes. */
INLINE void load_row(const plane_source *source, size_t offset, vfloat row[4]) {
    if (source->winners == MANY_TRIANGLES) {
        gather_rows((const char *)source->first + offset, source->offsets, row);
        return;
    }
    for (size_t i = 0; i < 4; i++, offset += sizeof(float)) {
        row[i] = splat_field(source->first, offset);
        if (source->winners == TWO_TRIANGLES) {
            row[i] = choose(source->in_second, splat_field(source->second, offset), row[i]);
        }
    }
}

#endif
