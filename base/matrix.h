/* 4x4 matrices as GL has them: column-major, acting on column vectors. Results have the same bits
 * on every machine, so none comes from the C library's trigonometry. */
#ifndef DC_BASE_MATRIX_H
#define DC_BASE_MATRIX_H

#include <stdbool.h>

typedef struct dc_mat4 {
    float m[16]; /* m[4 * column + row] */
} dc_mat4;

void dc_sin_cos_degrees(double degrees, double *sine, double *cosine);

static inline bool dc_mat4_is_identity(const dc_mat4 *matrix) {
    bool same = true;
    for (int i = 0; same && i < 16; i++) {
        same = matrix->m[i] == (i % 5 == 0 ? 1.0F : 0.0F);
    }
    return same;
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
