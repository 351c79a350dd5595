/* 4x4 matrices as GL has them: column-major, acting on column vectors. Results have the same bits
 * on every machine, so none comes from the C library's trigonometry. */
#ifndef DC_BASE_MATRIX_H
#define DC_BASE_MATRIX_H

#include <stdbool.h>

typedef struct dc_mat4 {
    float m[16]; /* m[4 * column + row] */
} dc_mat4;

static inline double dc_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void dc_cross(const double a[3], const double b[3], double result[3]) {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

static inline bool dc_floats_equal(const float *a, const float *b, int count) {
    while (count > 0 && a[count - 1] == b[count - 1]) {
        count--;
    }
    return count == 0;
}

void dc_sin_cos_degrees(double degrees, double *sine, double *cosine);

static inline bool dc_mat4_is_identity(const dc_mat4 *matrix) {
    return dc_floats_equal(matrix->m, (float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1}, 16);
}

dc_mat4 dc_mat4_identity(void);
bool dc_mat4_equal(const dc_mat4 *a, const dc_mat4 *b);
dc_mat4 dc_mat4_multiply(const dc_mat4 *left, const dc_mat4 *right);
dc_mat4 dc_mat4_transpose(const dc_mat4 *matrix);
void dc_mat4_apply(const dc_mat4 *matrix, const float vector[4], float result[4]);

/* Of the upper 3x3: negative for a mirror. */
double dc_mat4_determinant3(const dc_mat4 *matrix);

/* translation * rotation * scale. The quaternion (x, y, z, w) is normalized first. */
dc_mat4 dc_mat4_compose(const float translation[3], const float rotation[4], const float scale[3]);

/* As gluPerspective. `far` may be INFINITY. */
dc_mat4 dc_mat4_perspective(double fov_y_degrees, double aspect, double near, double far);

/* As glOrtho. */
dc_mat4 dc_mat4_ortho(double left, double right, double bottom, double top, double near,
                      double far);

/* As gluLookAt. False if the eye is at the target, or looks along `up`. */
bool dc_mat4_look_at(const double eye[3], const double target[3], const double up[3],
                     dc_mat4 *view);

#endif
