/* The singular value decomposition of a 3x3 matrix, by one-sided Jacobi rotations. */
#include "gl/repack/pose.h"

#include "base/matrix.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_SWEEPS = 16 /* convergence is quadratic: five are usual */
};

/* Columns that are this near to square were meant to be, and only rounded to floats. */
#define SQUARE_ENOUGH (4 * FLT_EPSILON)

/* A column whose squared length is this share of the longest's is what rounding left of zero. */
#define ONLY_NOISE 1e-24

typedef double columns[3][3];

static void rotate(double a[3], double b[3], double angle) {
    const double cosine = cos(angle);
    const double sine = sin(angle);
    for (int i = 0; i < 3; i++) {
        const double turned = cosine * a[i] + sine * b[i];
        b[i] = cosine * b[i] - sine * a[i];
        a[i] = turned;
    }
}

/* Turns pairs of columns until all are square to one another, and the same pairs of `axes`. */
static void make_orthogonal(columns matrix, columns axes) {
    bool turned = true;
    for (int sweep = 0; turned && sweep < MOST_SWEEPS; sweep++) {
        turned = false;
        for (int i = 0; i < 3; i++) {
            const int j = (i + 1) % 3;
            const double first = dc_dot(matrix[i], matrix[i]);
            const double second = dc_dot(matrix[j], matrix[j]);
            const double shared = dc_dot(matrix[i], matrix[j]);
            if (fabs(shared) > SQUARE_ENOUGH * sqrt(first * second)) {
                /* Within 45 degrees: columns that swap places might never meet. */
                const double angle = atan(2 * shared / (first - second)) / 2;
                rotate(matrix[i], matrix[j], angle);
                rotate(axes[i], axes[j], angle);
                turned = true;
            }
        }
    }
}

static bool normalize(double vector[3]) {
    const double length = sqrt(dc_dot(vector, vector));
    for (int i = 0; length > 0 && i < 3; i++) {
        vector[i] /= length;
    }
    return length > 0;
}

/* A right-handed frame along the columns. Short ones, whose direction is the least sure, and zero
 * ones are made square to the longer. */
static void frame_along(columns matrix, columns frame) {
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        longest =
            dc_dot(matrix[i], matrix[i]) > dc_dot(matrix[longest], matrix[longest]) ? i : longest;
    }
    const int next = (longest + 1) % 3;
    const int last = (longest + 2) % 3;
    const int middle =
        dc_dot(matrix[next], matrix[next]) >= dc_dot(matrix[last], matrix[last]) ? next : last;
    const int shortest = next + last - middle;
    memcpy(frame, matrix, sizeof(columns));
    if (dc_dot(frame[middle], frame[middle]) <
        ONLY_NOISE * dc_dot(frame[longest], frame[longest])) {
        memset(frame[middle], 0, sizeof frame[middle]);
    }
    if (!normalize(frame[longest])) {
        frame[longest][longest] = 1;
    }
    dc_cross(frame[(shortest + 1) % 3], frame[(shortest + 2) % 3], frame[shortest]);
    for (int axis = 0; axis < 3 && !normalize(frame[shortest]); axis++) {
        dc_cross(frame[longest], (double[3]){axis == 0, axis == 1, axis == 2}, frame[shortest]);
    }
    dc_cross(frame[(middle + 1) % 3], frame[(middle + 2) % 3], frame[middle]);
}

/* Row i of `products` is 4 q[i] q. The one with the largest q[i] loses the least precision. */
static void to_quaternion(columns m, float quaternion[4]) {
    const double trace = m[0][0] + m[1][1] + m[2][2];
    double products[4][4];
    products[3][3] = 1 + trace;
    int best = 3;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        products[i][i] = 1 + 2 * m[i][i] - trace;
        products[i][j] = products[j][i] = m[i][j] + m[j][i];
        products[i][3] = products[3][i] = m[j][k] - m[k][j];
        best = products[i][i] > products[best][best] ? i : best;
    }
    for (int i = 0; i < 4; i++) {
        quaternion[i] = (float)(products[best][i] / (2 * sqrt(products[best][best])));
    }
}

bool dc_pose_from_columns(float vectors[4][4]) {
    columns matrix;
    columns axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    bool usable = vectors[3][3] == 1;
    for (int i = 0; i < 3; i++) {
        for (int row = 0; row < 3; row++) {
            matrix[i][row] = vectors[i][row];
        }
        usable = usable && vectors[i][3] == 0 && isfinite(dc_dot(matrix[i], matrix[i]));
    }
    if (!usable) {
        return false;
    }
    columns frame;
    make_orthogonal(matrix, axes);
    frame_along(matrix, frame);
    memcpy(vectors[DC_POSE_POSITION], vectors[3], sizeof vectors[3]);
    to_quaternion(frame, vectors[DC_POSE_ROTATION]);
    to_quaternion(axes, vectors[DC_POSE_SCALE_AXES]);
    for (int i = 0; i < 3; i++) {
        vectors[DC_POSE_SCALE][i] = (float)dc_dot(matrix[i], frame[i]);
    }
    return true;
}
