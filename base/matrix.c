#include "base/matrix.h"

#include <math.h>

void dc_sin_cos_degrees(double degrees, double *sine, double *cosine) {
    /* The reduction to 45 degrees either side of an axis is exact; ten Taylor terms do the rest. */
    const double turn = isfinite(degrees) ? fmod(degrees, 360) : 0;
    const double quarters = floor(turn / 90 + 0.5);
    const double x = (turn - 90 * quarters) * (M_PI / 180);
    double s = 1;
    double c = 1;
    for (int n = 20; n > 0; n -= 2) {
        s = 1 - s * x * x / (n * (n + 1));
        c = 1 - c * x * x / (n * (n - 1));
    }
    s *= x;
    const double cycle[4] = {s, c, -s, -c};
    const int quarter = (int)quarters + 4;
    *sine = cycle[quarter % 4];
    *cosine = cycle[(quarter + 1) % 4];
}

dc_mat4 dc_mat4_identity(void) {
    return (dc_mat4){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
}

void dc_mat4_apply(const dc_mat4 *matrix, const float vector[4], float result[4]) {
    double sums[4] = {0};
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 4; row++) {
            sums[row] += (double)matrix->m[4 * column + row] * vector[column];
        }
    }
    for (int row = 0; row < 4; row++) {
        result[row] = (float)sums[row];
    }
}

bool dc_mat4_equal(const dc_mat4 *a, const dc_mat4 *b) {
    return dc_floats_equal(a->m, b->m, 16);
}

dc_mat4 dc_mat4_multiply(const dc_mat4 *left, const dc_mat4 *right) {
    dc_mat4 product;
    for (int first = 0; first < 16; first += 4) {
        dc_mat4_apply(left, &right->m[first], &product.m[first]);
    }
    return product;
}

dc_mat4 dc_mat4_transpose(const dc_mat4 *matrix) {
    dc_mat4 transposed;
    for (int i = 0; i < 16; i++) {
        transposed.m[i] = matrix->m[i % 4 * 4 + i / 4];
    }
    return transposed;
}

static bool normalize(double vector[3]) {
    const double length = sqrt(dc_dot(vector, vector));
    for (int i = 0; i < 3; i++) {
        vector[i] /= length;
    }
    return length > 0 && isfinite(length);
}

double dc_mat4_determinant3(const dc_mat4 *matrix) {
    const float *m = matrix->m;
    double normal[3];
    dc_cross((double[3]){m[0], m[1], m[2]}, (double[3]){m[4], m[5], m[6]}, normal);
    return dc_dot(normal, (double[3]){m[8], m[9], m[10]});
}

dc_mat4 dc_mat4_compose(const float translation[3], const float rotation[4], const float scale[3]) {
    const double x = rotation[0];
    const double y = rotation[1];
    const double z = rotation[2];
    const double w = rotation[3];
    const double norm = x * x + y * y + z * z + w * w;
    const double s = norm > 0 ? 2 / norm : 0;
    const double axes[3][3] = {
        {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
        {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
        {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)},
    };
    dc_mat4 matrix = dc_mat4_identity();
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) {
            matrix.m[4 * column + row] = (float)(axes[column][row] * scale[column]);
        }
        matrix.m[12 + column] = translation[column];
    }
    return matrix;
}

dc_mat4 dc_mat4_perspective(double fov_y_degrees, double aspect, double near, double far) {
    double sine;
    double cosine;
    dc_sin_cos_degrees(fov_y_degrees / 2, &sine, &cosine);
    return (dc_mat4){{
        [0] = (float)(cosine / sine / aspect),
        [5] = (float)(cosine / sine),
        [10] = (float)(isinf(far) ? -1 : (far + near) / (near - far)),
        [11] = -1,
        [14] = (float)(isinf(far) ? -2 * near : 2 * far * near / (near - far)),
    }};
}

dc_mat4 dc_mat4_ortho(double left, double right, double bottom, double top, double near,
                      double far) {
    return (dc_mat4){{
        [0] = (float)(2 / (right - left)),
        [5] = (float)(2 / (top - bottom)),
        [10] = (float)(-2 / (far - near)),
        [12] = (float)(-(right + left) / (right - left)),
        [13] = (float)(-(top + bottom) / (top - bottom)),
        [14] = (float)(-(far + near) / (far - near)),
        [15] = 1,
    }};
}

bool dc_mat4_look_at(const double eye[3], const double target[3], const double up[3],
                     dc_mat4 *view) {
    double axes[3][3] = {[2] = {eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]}};
    if (!normalize(axes[2])) {
        return false;
    }
    dc_cross(up, axes[2], axes[0]);
    if (!normalize(axes[0])) {
        return false;
    }
    dc_cross(axes[2], axes[0], axes[1]);
    *view = dc_mat4_identity();
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            view->m[4 * column + row] = (float)axes[row][column];
        }
        view->m[12 + row] = (float)-dc_dot(axes[row], eye);
    }
    return true;
}
