#include "scene/shading.h"

#include "base/memory.h"

dc_raster_state dc_raster_state_create(uint32_t width, uint32_t height) {
    const dc_stencil stencil = {
        .function = DC_TEST_ALWAYS, .value_mask = UINT8_MAX, .write_mask = UINT8_MAX};
    dc_raster_state state = {.viewport = {0, 0, (float)width, (float)height},
                             .depth_range = {0, 1},
                             .line_width = 1,
                             .multisample = true,
                             .sample_mask = UINT8_MAX,
                             .alpha_test = DC_TEST_ALWAYS,
                             .stencil = {stencil, stencil}};
    for (size_t i = 0; i < DC_COUNT(state.blend); i++) {
        state.blend[i] = (dc_blend){.write_mask = 15, .source = {DC_FACTOR_ONE, DC_FACTOR_ONE}};
    }
    return state;
}
