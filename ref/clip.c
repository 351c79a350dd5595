#include "ref/clip.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#include <string.h>

typedef struct plane {
    int axis;
    double side, limit;      /* inside where side * position[axis] <= limit * w */
    const double *distances; /* or, if there are these, where their blend is not negative */
    uint32_t room;           /* for corners */
} plane;

static double distance_inside(const plane *boundary, const dc_clip_vertex *vertex) {
    const double *at = boundary->distances;
    if (at) {
        const double *weights = vertex->weights;
        return (1 - weights[0] - weights[1]) * at[0] + (weights[0] * at[1] + weights[1] * at[2]);
    }
    return boundary->limit * vertex->position[3] -
           boundary->side * vertex->position[boundary->axis];
}

/* Always from the inner end, so that the edge's direction does not change the rounding. */
static dc_clip_vertex crossing(const plane *boundary, const dc_clip_vertex *inner,
                               const dc_clip_vertex *outer) {
    const double inside = distance_inside(boundary, inner);
    const double share = inside / (inside - distance_inside(boundary, outer));
    dc_clip_vertex vertex = *inner;
    for (int i = 0; i < 4; i++) {
        vertex.position[i] += share * (outer->position[i] - inner->position[i]);
    }
    for (int i = 0; i < 2; i++) {
        vertex.weights[i] += share * (outer->weights[i] - inner->weights[i]);
    }
    return vertex;
}

static uint32_t clip_to_plane(const plane *boundary, dc_clip_vertex *polygon, uint32_t count,
                              bool closed) {
    dc_clip_vertex kept[2 * DC_MAX_CLIPPED_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const dc_clip_vertex *from = &polygon[i];
        const dc_clip_vertex *to = &polygon[(i + 1) % count];
        const bool from_inside = distance_inside(boundary, from) >= 0;
        if (from_inside) {
            kept[kept_count++] = *from;
        }
        if ((closed || i + 1 < count) && from_inside != (distance_inside(boundary, to) >= 0)) {
            kept[kept_count++] =
                from_inside ? crossing(boundary, from, to) : crossing(boundary, to, from);
        }
    }
    /* Only rounding in a polygon that lies in the plane can cross it more than twice. */
    kept_count = kept_count > boundary->room ? boundary->room : kept_count;
    memcpy(polygon, kept, kept_count * sizeof *kept);
    return kept_count;
}

/* Whether a triangle passes through the eye, as far as floats can tell. It has no area then, but
 * clipping would blow its rounding errors up to the size of the view. Singular matrices make these.
 */
static bool meets_the_eye(const dc_clip_vertex corners[3]) {
    double determinant = 0;
    double magnitude = 0;
    int in_front = 0;
    for (int i = 0; i < 3; i++) {
        const double w = corners[i].position[3];
        const double *next = corners[(i + 1) % 3].position;
        const double *last = corners[(i + 2) % 3].position;
        determinant += w * (next[0] * last[1] - next[1] * last[0]);
        magnitude += fabs(w) * (fabs(next[0] * last[1]) + fabs(next[1] * last[0]));
        in_front += w > 0;
    }
    return in_front < 3 && fabs(determinant) <= 2 * FLT_EPSILON * magnitude;
}

uint32_t dc_clip(dc_clip_vertex polygon[DC_MAX_CLIPPED_CORNERS], uint32_t count,
                 const dc_viewport *viewport, const dc_clip_distances *distances) {
    for (uint32_t i = 0; i < count; i++) {
        const double *position = polygon[i].position;
        if (!isfinite(position[0] + position[1] + position[2] + position[3])) {
            return 0;
        }
        polygon[i].weights[0] = i == 1;
        polygon[i].weights[1] = i == 2;
    }
    /* A point goes when its centre leaves the view, however wide it is. */
    const double x = count == 1 ? 1 : viewport->guard[0];
    const double y = count == 1 ? 1 : viewport->guard[1];
    const double limits[6] = {x, x, y, y, viewport->z_limits[1], -viewport->z_limits[0]};
    const uint32_t room = DC_MAX_CLIPPED_CORNERS - DC_MAX_CLIP_DISTANCES + distances->count;
    const bool closed = count == 3;
    if (closed && meets_the_eye(polygon)) {
        return 0;
    }
    for (uint32_t i = 0; i < distances->count; i++) {
        const double *at = distances->at[i];
        if (!isfinite(at[0] + at[1] + at[2])) {
            return 0;
        }
        count = clip_to_plane(&(plane){.distances = at, .room = room}, polygon, count, closed);
    }
    for (int i = 5; i >= 0; i--) {
        const plane boundary = {i / 2, i % 2 ? -1 : 1, limits[i], NULL, room};
        bool inside = true;
        for (uint32_t corner = 0; corner < count; corner++) {
            inside &= distance_inside(&boundary, &polygon[corner]) >= 0;
        }
        count = inside ? count : clip_to_plane(&boundary, polygon, count, closed);
    }
    for (uint32_t i = 0; i < count; i++) {
        if ((float)polygon[i].position[3] < 0x1p-100F) {
            return 0;
        }
    }
    return count;
}
