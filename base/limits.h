/* The stated limits. Input past one is refused before any work is done on it. */
#ifndef DC_BASE_LIMITS_H
#define DC_BASE_LIMITS_H

#include <stdint.h>

#define DC_MAX_IMAGE_SIDE 16384U
#define DC_MAX_FILE_BYTES ((UINT64_C(1) << 31) - 1024) /* also of one buffer */
#define DC_MAX_INSTANCES 50000000U                     /* in one part */
#define DC_MAX_FRAME_PRIMITIVES UINT64_C(2000000000)
#define DC_MAX_FRAME_PARTS 4000000U
#define DC_MAX_TEXTURES 65536U
#define DC_MAX_POINT_SIZE 256
#define DC_MAX_SCENE_BYTES (UINT64_C(8) << 30) /* all that a scene reads and generates */
#define DC_MAX_JSON_BYTES (512U << 20)
#define DC_MAX_SUBDIVISION 10U
#define DC_MAX_COMPUTED_TRIANGLES 16777216U /* in one mesh */
#define DC_MAX_THREADS 64U

#endif
