/* An affine matrix as position, rotation and scale. */
#ifndef DC_GL_REPACK_POSE_H
#define DC_GL_REPACK_POSE_H

#include <stdbool.h>

enum {
    DC_POSE_POSITION,
    DC_POSE_ROTATION,
    DC_POSE_SCALE,
    DC_POSE_SCALE_AXES
};

/* Replaces the four columns by the four vectors above, of which the second and the last are
 * quaternions: matrix = translation * rotation * scale * inverse(scale axes). The last is the
 * identity unless the matrix shears. False if the matrix is not affine, or not finite. */
bool dc_pose_from_columns(float vectors[4][4]);

#endif
