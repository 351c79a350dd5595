/* What fuzz targets share. */
#ifndef DC_FUZZ_SHARED_FUZZ_H
#define DC_FUZZ_SHARED_FUZZ_H

#include "scene/draw_list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Lints a validated scene and draws it, unless it has so much in it that this would be slow. */
void exercise_scene(const dc_scene *scene);

/* Reads a scene file's contents at a small size, and exercises it. */
void exercise_file(const char *path, const uint8_t *data, size_t size);

#endif
