/* From directions to the faces of a cube map, and back (GL 4.6, 8.13). */
#ifndef DC_REF_KERNEL_CUBE_H
#define DC_REF_KERNEL_CUBE_H

#include "ref/kernel/simd.h"

typedef struct cube_faces {
    vmask along_y, along_z; /* with neither, the major axis is x */
    vint sign;              /* the major coordinate's sign bit */
} cube_faces;

INLINE vfloat flip_sign(vfloat value, vint sign) {
    return (vfloat)((vint)value ^ sign);
}

/* Of equal coordinates, z wins and then y. */
INLINE cube_faces faces_of(const vfloat direction[3]) {
    const vfloat x = absolute(direction[0]);
    const vfloat y = absolute(direction[1]);
    const vmask along_z = at_most(maximum(x, y), absolute(direction[2]));
    const vmask along_y = at_most(x, y) & invert(along_z);
    const vfloat major = choose(along_z, direction[2], choose(along_y, direction[1], direction[0]));
    return (cube_faces){along_y, along_z,
                        choose_int(less(major, splat(0)), splat_int(INT32_MIN), splat_int(0))};
}

INLINE vint face_numbers(cube_faces faces) {
    return choose_int(faces.along_z, splat_int(4),
                      choose_int(faces.along_y, splat_int(2), splat_int(0))) +
           (vint)((vuint)faces.sign >> 31);
}

INLINE cube_faces faces_numbered(vint numbers) {
    return (cube_faces){any_bit(numbers & 2), any_bit(numbers & 4), (vint)((vuint)numbers << 31)};
}

/* A direction, or a change in one, as the spec's sc, tc and |ma| for those faces. */
INLINE void to_faces(cube_faces faces, const vfloat in[3], vfloat out[3]) {
    out[0] =
        choose(faces.along_y, in[0], flip_sign(choose(faces.along_z, in[0], -in[2]), faces.sign));
    out[1] = choose(faces.along_y, flip_sign(in[2], faces.sign), -in[1]);
    out[2] =
        flip_sign(choose(faces.along_z, in[2], choose(faces.along_y, in[1], in[0])), faces.sign);
}

INLINE void from_faces(cube_faces faces, const vfloat in[3], vfloat out[3]) {
    const vfloat across = flip_sign(in[0], faces.sign);
    const vfloat major = flip_sign(in[2], faces.sign);
    out[0] = choose(faces.along_z, across, choose(faces.along_y, in[0], major));
    out[1] = choose(faces.along_y, major, -in[1]);
    out[2] =
        choose(faces.along_z, major, choose(faces.along_y, flip_sign(in[1], faces.sign), -across));
}

#endif
