/* The benchmark scenes. The seed sets the camera, the instances and whether back faces are culled.
 */
#ifndef DC_BENCH_SCENES_H
#define DC_BENCH_SCENES_H

#include "scene/draw_list.h"

/* NULL past the last. */
const char *bench_scene_name(size_t index);

dc_scene *bench_scene_create(size_t index, uint64_t seed);

#endif
