/* The meshes and textures that the benchmark scenes are made of. The program ends on any error. */
#ifndef DC_BENCH_SHAPES_H
#define DC_BENCH_SHAPES_H

#include "base/random.h"
#include "scene/draw_list.h"

typedef struct workshop {
    dc_scene *scene;
    dc_random random;
    dc_mat4 view_projection;
    dc_cull cull; /* for closed meshes */
    dc_error error;
} workshop;

void must(const workshop *shop, bool ok);
float between(workshop *shop, double low, double high);

/* A new, zeroed array for a slot. */
float *add_array(workshop *shop, dc_draw *draw, dc_slot slot, uint32_t count, uint32_t components,
                 uint32_t divisor);

/* Each is a draw of one white instance, about a unit across. */
dc_draw *add_quad(workshop *shop, float repeats);
dc_draw *add_tuft(workshop *shop);
dc_draw *add_cube(workshop *shop);
dc_draw *add_rock(workshop *shop, uint32_t columns, uint32_t rows);

/* Bilinear. The pattern's alpha varies smoothly; the blades' is mostly 0 or 1. */
dc_sampler add_pattern(workshop *shop, uint32_t side, bool mipmaps);
dc_sampler add_blades(workshop *shop, uint32_t side);

#endif
