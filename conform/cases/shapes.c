#include "conform/cases/shapes.h"

#include "base/memory.h"

enum {
    CELLS_IN_A_ROW = 128,
    FAN_PITCH = 3,
    FAN_HEIGHT = 4,
    POLYGON_PITCH = 4
};

/* Runs fill rows of cells. Corners lie on quarters of a pixel, which every driver can snap to. */
static const struct {
    uint8_t vertices, width, height;
    bool joined; /* to the next cell: the rows then go to and fro */
    float corners[4][2];
} CELLS[DC_MODE_COUNT] = {
    [DC_POINTS] = {1, 2, 2, false, {{0.5F, 0.5F}}},
    [DC_LINES] = {2, 7, 3, false, {{0.75F, 1.25F}, {6.25F, 1.25F}}},
    [DC_LINE_LOOP] = {1, 3, 7, true, {{0.75F, 0.75F}, {0.75F, 6.25F}}},
    [DC_LINE_STRIP] = {1, 3, 7, true, {{0.75F, 0.75F}, {0.75F, 6.25F}}},
    [DC_TRIANGLES] = {6, 4, 3, false, {{0.25F, 0}, {4, 0.25F}, {0, 2.75F}, {3.75F, 3}}},
    [DC_TRIANGLE_STRIP] = {2, 4, 3, true, {{0.25F, 0.25F}, {0.25F, 2.75F}}},
};

uint32_t dc_shape_vertices(const dc_mode_kind *mode, uint32_t primitives) {
    const uint32_t pieces = primitives * mode->pieces;
    switch (mode->shown_as) {
    case DC_POINTS:
        return pieces;
    case DC_LINES:
        return 2 * pieces;
    case DC_TRIANGLES:
        return 3 * pieces;
    case DC_LINE_STRIP:
        return pieces ? pieces + 1 : 0;
    default:
        return pieces ? pieces + 2 : 0;
    }
}

uint32_t dc_shape_shared_vertex(uint32_t n) {
    static const uint8_t corners[] = {0, 1, 2, 2, 1, 3};
    return n / 6 * 4 + corners[n % 6];
}

void dc_shape_corner(const dc_mode_kind *mode, uint32_t n, uint32_t count, float corner[2]) {
    if (mode->gl_mode == GL_POLYGON) { /* a parabola, since it must be convex */
        corner[0] = 0.25F + (float)(POLYGON_PITCH * n);
        corner[1] = 0.25F + (float)(2 * n * (count - 1 - n));
        return;
    }
    if (mode->shown_as == DC_TRIANGLE_FAN) {
        corner[0] = 0.25F + (float)(n ? FAN_PITCH * (n - 1) : 0);
        corner[1] = n ? 0.25F : FAN_HEIGHT - 0.25F;
        return;
    }
    const __typeof__(CELLS[0]) *cells = &CELLS[mode->shown_as];
    const uint32_t cell = n / cells->vertices;
    const uint32_t row = cell / CELLS_IN_A_ROW;
    const uint32_t step = cell % CELLS_IN_A_ROW;
    const uint32_t column = cells->joined && row % 2 ? CELLS_IN_A_ROW - 1 - step : step;
    const uint32_t within = mode->shown_as == DC_TRIANGLES ? dc_shape_shared_vertex(n) % 4
                            : mode->shown_as == DC_POINTS  ? 0
                                                           : n % 2;
    corner[0] = (float)(column * cells->width) + cells->corners[within][0];
    corner[1] = (float)(row * cells->height) + cells->corners[within][1];
}

void dc_shape_size(const dc_mode_kind *mode, uint32_t primitives, uint32_t size[2]) {
    const uint32_t count = dc_shape_vertices(mode, DC_MAX(primitives, 1));
    if (mode->gl_mode == GL_POLYGON) {
        size[0] = POLYGON_PITCH * (count - 1) + 1;
        size[1] = (count - 1) * (count - 1) / 2 + 1;
    } else if (mode->shown_as == DC_TRIANGLE_FAN) {
        size[0] = FAN_PITCH * (count - 2) + 1;
        size[1] = FAN_HEIGHT;
    } else {
        const __typeof__(CELLS[0]) *cells = &CELLS[mode->shown_as];
        const uint32_t used = (count + cells->vertices - 1) / cells->vertices;
        const uint32_t last_width = cells->joined ? 2 : cells->width;
        size[0] = (DC_MIN(used, CELLS_IN_A_ROW) - 1) * cells->width + last_width;
        size[1] = (used + CELLS_IN_A_ROW - 1) / CELLS_IN_A_ROW * cells->height;
    }
}
