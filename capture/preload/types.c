#include "capture/preload/types.h"

#include "base/memory.h"

dc_shape dc_shape_of(GLenum type) {
    /* In each run of GL's values, the shapes follow one another as listed: columns, then rows. */
    static const struct {
        GLenum first, scalar;
        const char *shapes;
    } runs[] = {
        {GL_FLOAT, GL_FLOAT, "11"},
        {GL_FLOAT_VEC2, GL_FLOAT, "121314"},
        {GL_FLOAT_MAT2, GL_FLOAT, "223344"},
        {GL_FLOAT_MAT2x3, GL_FLOAT, "232432344243"},
        {GL_INT_VEC2, GL_INT, "121314"},
        {GL_BOOL_VEC2, GL_INT, "121314"},
        {GL_UNSIGNED_INT, GL_UNSIGNED_INT, "11"},
        {GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT, "121314"},
        {GL_DOUBLE, GL_DOUBLE, "11"},
        {GL_DOUBLE_VEC2, GL_DOUBLE, "121314"},
        {GL_DOUBLE_MAT2, GL_DOUBLE, "223344232432344243"},
    };
    for (size_t i = 0; i < DC_COUNT(runs); i++) {
        const char *shape = runs[i].shapes;
        for (GLenum listed = runs[i].first; *shape; listed++, shape += 2) {
            if (listed == type) {
                return (dc_shape){runs[i].scalar, (uint32_t)(shape[0] - '0'),
                                  (uint32_t)(shape[1] - '0')};
            }
        }
    }
    return (dc_shape){GL_INT, 1, 1};
}
