#include "ref/kernel/setup.h"

#include "ref/kernel/cull.h"

/* floor((a * x + b * y + bias) / DC_SUBPIXELS), saturated at 2^30. Pixels are whole multiples of
 * DC_SUBPIXELS apart, so dropping those bits changes no sign, and the rest fits in 32 bits. */
INLINE vint edge_at_origin(vint a, vint b, vint x, vint y, vint bias) {
    const vfloat estimate = (to_float(a) * to_float(x) + to_float(b) * to_float(y)) / DC_SUBPIXELS;
    /* Sums that wrap are exact wherever the true value fits. The low bits' products could not be
     * added without wrapping, so each is shifted apart and their carry is added. */
    const vint low[2] = {a * (x & (DC_SUBPIXELS - 1)), b * (y & (DC_SUBPIXELS - 1))};
    const vint carry =
        ((low[0] & (DC_SUBPIXELS - 1)) + (low[1] & (DC_SUBPIXELS - 1)) + bias) >> DC_SUBPIXEL_BITS;
    const vint exact = a * (x >> DC_SUBPIXEL_BITS) + b * (y >> DC_SUBPIXEL_BITS) +
                       (low[0] >> DC_SUBPIXEL_BITS) + (low[1] >> DC_SUBPIXEL_BITS) + carry;
    return choose_int(less(absolute(estimate), splat(0x1p30F)), exact,
                      truncate_to_int(clamp(estimate, -0x1p30F, 0x1p30F)));
}

/* Returns the lanes in which the edge has some pixel of the bounding box on its inner side. */
INLINE vmask set_up_edge(const triangle_lanes *lanes, vmask reversed, int from, setups *result) {
    const int to = (from + 1) % 3;
    const vint zero = {0};
    vint a = lanes->y[from] - lanes->y[to];
    vint b = lanes->x[to] - lanes->x[from];
    a = choose_int(reversed, -a, a);
    b = choose_int(reversed, -b, b);
    /* A centre on an edge belongs to the triangle on its right or, if it is level, above it. */
    const vmask owns_ties = less_int(zero, a) | (equal_int(a, zero) & less_int(b, zero));
    result->edge[from] = edge_at_origin(a, b, -lanes->x[from], -lanes->y[from],
                                        choose_int(owns_ties, zero, splat_int(-1)));
    result->per_x[from] = a;
    result->per_y[from] = b;
    const vint x = choose_int(less_int(a, zero), result->columns[0], result->columns[1]);
    const vint y = choose_int(less_int(b, zero), result->rows[0], result->rows[1]);
    return less_int(splat_int(-1), result->edge[from] + a * x + b * y);
}

INLINE void set_up_depth(const triangle_lanes *lanes, vfloat area, setups *result) {
    const gradients linear = gradients_of(lanes, area);
    const vfloat to_second = lanes->z[1] - lanes->z[0];
    const vfloat to_third = lanes->z[2] - lanes->z[0];
    result->origin[0] = to_float(lanes->x[0]) / DC_SUBPIXELS;
    result->origin[1] = to_float(lanes->y[0]) / DC_SUBPIXELS;
    result->z = lanes->z[0];
    result->z_per_x = linear.per_x[0] * to_second + linear.per_x[1] * to_third;
    result->z_per_y = linear.per_y[0] * to_second + linear.per_y[1] * to_third;
    result->nearest = minimum(minimum(lanes->z[0], lanes->z[1]), lanes->z[2]);
    /* Rounding keeps order, so the same sum at a corner of the box bounds every pixel's exactly. */
    const vint x =
        choose_int(less(result->z_per_x, splat(0)), result->columns[1], result->columns[0]);
    const vint y = choose_int(less(result->z_per_y, splat(0)), result->rows[1], result->rows[0]);
    const vfloat corner = result->z + (result->z_per_x * (to_float(x) - result->origin[0]) +
                                       result->z_per_y * (to_float(y) - result->origin[1]));
    result->nearest_here = maximum(corner, result->nearest);
}

uint32_t set_up_triangles(const tile *work, const int32_t *places, setups *result) {
    lane_offsets records;
    triangle_lanes lanes;
    locate_records(work, places, &records);
    load_triangles(work, &records, &lanes);
    result->call = lanes.call;
    result->flags = lanes.flags;
    vmask touching = pixel_range(lanes.x, work->width - 1, result->columns) &
                     pixel_range(lanes.y, work->height - 1, result->rows);
    const vfloat area = doubled_area(lanes.x, lanes.y);
    for (int edge = 0; edge < 3; edge++) {
        touching &= set_up_edge(&lanes, less(area, splat(0)), edge, result);
    }
    set_up_depth(&lanes, area, result);
    return lane_bits(touching);
}
