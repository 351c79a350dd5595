/* The mistakes that the example can be told to make, each with the id that drawcheck gives it. */
#ifndef GRASS_MISTAKES_H
#define GRASS_MISTAKES_H

#define MISTAKES(X)                                                                                \
    X(BASE_VERTEX_MISSING, "base-vertex-missing")                                                  \
    X(BASE_VERTEX_WRONG, "base-vertex-wrong")                                                      \
    X(FIRST_INDEX_MISSING, "first-index-missing")                                                  \
    X(INDEX_OFFSET_IN_ELEMENTS, "index-offset-in-elements")                                        \
    X(INDEX_TYPE, "index-type")                                                                    \
    X(INDEX_OVERFLOW, "index-overflow")                                                            \
    X(RESTART_COLLISION, "restart-collision")                                                      \
    X(COUNT_IN_TRIANGLES, "count-in-triangles")                                                    \
    X(COUNT_FROM_VERTICES, "count-from-vertices")                                                  \
    X(PART_TRANSFORM_MISSING, "part-transform-missing")                                            \
    X(INSTANCE_COUNT, "instance-count")                                                            \
    X(INSTANCE_BUFFER_SHORT, "instance-buffer-short")                                              \
    X(BASE_INSTANCE_MISSING, "base-instance-missing")                                              \
    X(FIRST_TRANSFORM_REPEATED, "first-transform-repeated")                                        \
    X(DIVISOR_MISSING, "divisor-missing")                                                          \
    X(DIVISOR_MISSING_COLUMN, "divisor-missing-column")                                            \
    X(DIVISOR_WRONG, "divisor-wrong")                                                              \
    X(DIVISOR_LEAKED, "divisor-leaked")                                                            \
    X(COLUMN_DISABLED, "column-disabled")                                                          \
    X(MATRIX_STRIDE, "matrix-stride")                                                              \
    X(MATRIX_OFFSETS, "matrix-offsets")                                                            \
    X(MATRIX_TRANSPOSED, "matrix-transposed")                                                      \
    X(MULTIPLY_ORDER, "multiply-order")                                                            \
    X(NORMAL_MATRIX, "normal-matrix")                                                              \
    X(WINDING_REVERSED, "winding-reversed")                                                        \
    X(DEPTH_TEST_OFF, "depth-test-off")                                                            \
    X(IMAGE_FLIPPED, "image-flipped")                                                              \
    X(LOCATION_OVERLAP, "location-overlap")                                                        \
    X(ELEMENT_BUFFER_MISSING, "element-buffer-missing")                                            \
    X(ELEMENT_BUFFER_REPLACED, "element-buffer-replaced")                                          \
    X(MIXED_HANDEDNESS, "mixed-handedness")                                                        \
    X(MATRIX_NOT_FINITE, "matrix-not-finite")                                                      \
    X(MATRIX_SINGULAR, "matrix-singular")                                                          \
    X(INSTANCE_MOVED, "instance-moved")

#define MISTAKE_CONSTANT(constant, id) constant,
typedef enum mistake {
    NO_MISTAKE,
    MISTAKES(MISTAKE_CONSTANT) MISTAKE_COUNT
} mistake;

#endif
