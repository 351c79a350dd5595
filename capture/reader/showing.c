/* Whether a call's clip positions can cover a pixel. */
#include "capture/reader/summary.h"

#include <math.h>

#define ALL_SIDES 63U

/* A bit for each side of the clip volume that the point is beyond. Depth may be clamped, and so
 * counts only behind the eye. */
static uint32_t sides_of(const float p[4]) {
    const bool at_eye = p[0] == 0 && p[1] == 0 && p[3] == 0;
    return !isfinite(p[0] + p[1] + p[2] + p[3]) || at_eye
               ? ALL_SIDES
               : (uint32_t)((p[0] < -p[3]) | (p[0] > p[3]) << 1 | (p[1] < -p[3]) << 2 |
                            (p[1] > p[3]) << 3 | (p[3] <= 0) << 4);
}

static bool triangle_may_show(const float corners[3][4], bool odd, uint32_t state) {
    const float *a = corners[0], *b = corners[1], *c = corners[2];
    const double area = a[0] * ((double)b[1] * c[3] - (double)c[1] * b[3]) -
                        b[0] * ((double)a[1] * c[3] - (double)c[1] * a[3]) +
                        c[0] * ((double)a[1] * b[3] - (double)b[1] * a[3]);
    const bool front = ((area > 0) != odd) != ((state & DC_STATE_CLOCKWISE) != 0);
    return !(sides_of(a) & sides_of(b) & sides_of(c)) && (area > 0 || area < 0) &&
           !(state & (front ? DC_STATE_CULL_FRONT : DC_STATE_CULL_BACK));
}

static bool instance_may_show(const dc_shaded_call *call, const uint8_t *positions) {
    const uint32_t mode = call->draw->mode;
    const bool triangles = mode >= DC_TRIANGLES && mode <= DC_TRIANGLE_FAN;
    float corners[3][4] = {{0}};
    uint32_t common_sides = ALL_SIDES;
    for (uint32_t entry = 0, run = 0; entry < call->entry_count; entry++, run++) {
        uint32_t position;
        int64_t vertex;
        if (!dc_shaded_position(call, entry, &position, &vertex)) {
            run = UINT32_MAX;
            continue;
        }
        const bool keeps_hub = mode == DC_TRIANGLE_FAN && run > 2;
        memmove(corners + keeps_hub, corners + 1 + keeps_hub, (2U - keeps_hub) * sizeof *corners);
        memcpy(corners[2], positions + position * sizeof *corners, sizeof *corners);
        common_sides &= sides_of(corners[2]);
        const bool complete = mode == DC_TRIANGLES ? run % 3 == 2 : run >= 2;
        if (triangles ? complete && triangle_may_show((const float(*)[4])corners,
                                                      mode == DC_TRIANGLE_STRIP && run % 2,
                                                      call->draw->state)
                      : !common_sides) {
            return true;
        }
    }
    return false;
}

bool dc_shaded_call_may_show(const dc_shaded_call *call, const uint8_t *positions) {
    const size_t instance_bytes = call->layout->vertex_count * sizeof(float[4]);
    for (size_t i = 0; i < call->layout->instance_count; i++) {
        if (instance_may_show(call, positions + i * instance_bytes)) {
            return true;
        }
    }
    return false;
}
