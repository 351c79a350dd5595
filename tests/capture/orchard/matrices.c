#include "tests/capture/orchard/orchard.h"

#include <math.h>

matrix product(matrix left, matrix right) {
    matrix result = {{0}};
    for (int i = 0; i < 16; i++) {
        for (int k = 0; k < 4; k++) {
            result.m[i] += left.m[k * 4 + i % 4] * right.m[i / 4 * 4 + k];
        }
    }
    return result;
}

matrix placement(float x, float y, float z, float turn, float scale) {
    const float c = cosf(turn) * scale, s = sinf(turn) * scale;
    return (matrix){{c, 0, -s, 0, 0, scale, 0, 0, s, 0, c, 0, x, y, z, 1}};
}

matrix perspective(float focal_length, float near, float far) {
    return (matrix){{[0] = focal_length * HEIGHT / WIDTH,
                     [5] = focal_length,
                     [10] = (near + far) / (near - far),
                     [11] = -1,
                     [14] = 2 * near * far / (near - far)}};
}

matrix orthographic(float half_side, float depth) {
    return (matrix){
        {[0] = 1 / half_side, [5] = 1 / half_side, [10] = -2 / depth, [14] = -1, [15] = 1}};
}

matrix looking_at_origin(float x, float y, float z) {
    const float level = hypotf(x, z), distance = hypotf(level, y);
    const float c = level / distance, s = y / distance;
    const matrix tilt = {{1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, 0, -distance, 1}};
    return product(tilt, placement(0, 0, 0, -atan2f(x, z), 1));
}
