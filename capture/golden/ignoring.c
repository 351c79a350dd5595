/* The draws and regions that a golden leaves out. */
#include "capture/golden/run.h"

bool dc_has_line(const char *lines, const char *wanted) {
    const size_t length = strlen(wanted);
    for (const char *at = lines; length && (at = strstr(at, wanted)); at++) {
        if ((at == lines || at[-1] == '\n') && at[length] == '\n') {
            return true;
        }
    }
    return false;
}

bool dc_draw_is_ignored(const char *ignored, uint32_t number, const dc_ir *ir) {
    char digits[16];
    snprintf(digits, sizeof digits, "%u", number);
    bool found = dc_has_line(ignored, digits);
    for (uint32_t i = 0; ir && i < ir->input_count; i++) {
        found |= dc_has_line(ignored, ir->inputs[i].name);
    }
    for (uint32_t i = 0; ir && i < ir->uniform_count; i++) {
        found |= dc_has_line(ignored, ir->uniforms[i].name);
    }
    for (uint32_t i = 0; ir && i < ir->sampler_count; i++) {
        found |= dc_has_line(ignored, ir->samplers[i].name);
    }
    for (uint32_t i = 0; ir && i < ir->block_count; i++) {
        found |= dc_has_line(ignored, ir->blocks[i].name);
    }
    return found;
}

void dc_golden_run_cover(const dc_golden_run *run, dc_image *image) {
    static const uint8_t GREY[] = {128, 128, 128, UINT8_MAX};
    for (const dc_region *region = run->ignored.items;
         region < run->ignored.items + run->ignored.count; region++) {
        for (uint32_t y = region->y; y < image->height && y - region->y < region->height; y++) {
            for (uint32_t x = region->x; x < image->width && x - region->x < region->width; x++) {
                memcpy(dc_image_at(image, x, y), GREY, sizeof GREY);
            }
        }
    }
}
