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

dc_sampling dc_sampling_create(uint32_t surface) {
    return (dc_sampling){
        .surface = surface,
        .magnify = DC_FILTER_LINEAR,
        .minify = DC_FILTER_LINEAR,
        .swizzle = {DC_SWIZZLE_RED, DC_SWIZZLE_GREEN, DC_SWIZZLE_BLUE, DC_SWIZZLE_ALPHA},
        .max_level = 1000,
        .min_lod = -1000,
        .max_lod = 1000,
        .anisotropy = 1,
        .compare = DC_TEST_LEQUAL};
}
