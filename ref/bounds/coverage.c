/* Whether a primitive covers a pixel, and at what depth. */
#include "base/memory.h"
#include "ref/bounds/outline.h"

/* Of a driver that snaps the corners before it clips, or that interpolates at a pixel's centre
 * which the triangle does not cover. */
static double reach_from_slack(const dc_primitive *primitive, const dc_tolerance *tolerance,
                               dc_point at) {
    double reach = tolerance->sample_offset * (1 + primitive->distortion);
    for (int i = 0; i < 3; i++) {
        reach += fabs(dc_plane_at(&primitive->weights[i], at)) * primitive->slack[i];
    }
    const double radius = dc_primitive_radius(primitive, at);
    return DC_MAX(reach, radius);
}

double dc_primitive_reach(const dc_primitive *primitive, const dc_tolerance *tolerance,
                          dc_point at) {
    const bool from_slack = dc_primitive_is_triangle(primitive) && !primitive->degenerate &&
                            (primitive->clipped || tolerance->sample_offset > 0);
    return from_slack ? reach_from_slack(primitive, tolerance, at) : primitive->reach;
}

static double clipped_depth_error(const dc_primitive *primitive, const dc_tolerance *tolerance,
                                  dc_point at) {
    const double reach = reach_from_slack(primitive, tolerance, at);
    double weight = 0;
    for (int i = 0; i < 3; i++) {
        weight += fabs(dc_plane_at(&primitive->weights[i], at)) +
                  dc_plane_slope(&primitive->weights[i]) * DC_MIN(reach, tolerance->half_width);
    }
    return dc_plane_slope(&primitive->depth) * reach + primitive->depth_error * weight;
}

static bool bound_depth(const dc_primitive *primitive, const dc_tolerance *tolerance, dc_point at,
                        dc_hit *hit) {
    const bool varies =
        primitive->clipped && dc_primitive_is_triangle(primitive) && !primitive->degenerate;
    const double depth = dc_plane_at(&primitive->depth, at);
    const double error =
        varies ? clipped_depth_error(primitive, tolerance, at) : primitive->depth_error;
    const double nearest = DC_MAX(depth - error, primitive->nearest);
    const double farthest = DC_MIN(depth + error, primitive->farthest);
    if (primitive->depth_clipped && (farthest < 0 || nearest > 1)) {
        return false;
    }
    hit->in_depth_range = !primitive->depth_clipped || (nearest >= 0 && farthest <= 1);
    /* The two cross only at a pixel that the primitive misses, and then they still must be in
     * order. */
    hit->nearest =
        (float)dc_smallest(DC_MAX(nearest, 0), primitive->farthest, 1) - tolerance->depth_step;
    hit->farthest =
        (float)dc_largest(DC_MIN(farthest, 1), primitive->nearest, 0) + tolerance->depth_step;
    return true;
}

static bool is_within(const dc_rectangle *rectangle, dc_point at) {
    return at.x > rectangle->low[DC_X] && at.x < rectangle->high[DC_X] &&
           at.y > rectangle->low[DC_Y] && at.y < rectangle->high[DC_Y];
}

bool dc_primitive_hit(dc_primitive *primitive, const dc_tolerance *tolerance, dc_point at,
                      dc_hit *hit) {
    const dc_plane *edges = primitive->edges;
    const double distance = dc_smallest(dc_plane_at(&edges[0], at), dc_plane_at(&edges[1], at),
                                        dc_plane_at(&edges[2], at));
    const double radius = dc_primitive_radius(primitive, at);
    if (distance < -radius) {
        return false;
    }
    *hit = (dc_hit){.primitive = primitive, .absent = primitive->culled == DC_ALWAYS};
    if (dc_primitive_is_triangle(primitive)) {
        hit->inside = distance > radius && dc_primitive_clears_border(primitive, tolerance, at);
        /* A triangle that surely covers a point cannot have turned over. */
        hit->absent |= hit->inside && dc_primitive_faces_away(primitive);
    } else if (primitive->part->draw->mode == DC_POINTS) {
        hit->inside = is_within(&primitive->inner, at);
    } else {
        hit->on_line =
            distance > DC_LINE_STRAY - 0.5 + 3 * radius && is_within(&primitive->inner, at);
    }
    return bound_depth(primitive, tolerance, at, hit);
}

bool dc_primitive_clears_border(const dc_primitive *primitive, const dc_tolerance *tolerance,
                                dc_point at) {
    if (!primitive->clipped) {
        return true;
    }
    /* The picture's sides lie on the subpixel grid, so snapping does not move them. */
    const double shift =
        dc_primitive_radius(primitive, at) - tolerance->sample_offset - tolerance->snap;
    return fabs(at.x) + shift < tolerance->half_width &&
           fabs(at.y) + shift < tolerance->half_height;
}
