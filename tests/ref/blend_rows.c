#include "tests/ref/blend_rows.h"

#include "ref/kernel/blend.h"

void KERNEL(write_rows)(const dc_texel_format *format, const dc_raster_state *state,
                        blend_rows *rows) {
    for (size_t first = 0; first < 16; first += LANES) {
        vint texels[4];
        color_write write = {.texels = texels, .lanes = any_bit(load_int(rows->covered + first))};
        for (int i = 0; i < 4; i++) {
            write.color[i] = rows->color[i] + first;
            write.second[i] = rows->second[i] + first;
            texels[i] = load_int(rows->texels[i] + first);
        }
        write_colors(format, state, 0, &write, 1);
        for (int i = 0; i < 4; i++) {
            store_int(rows->texels[i] + first, texels[i]);
        }
    }
}
