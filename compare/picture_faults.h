/* Faults that befall a right picture as a whole, after it is drawn. */
#ifndef DC_COMPARE_PICTURE_FAULTS_H
#define DC_COMPARE_PICTURE_FAULTS_H

#include <stdbool.h>

/* From DC_PICTURE_ALPHA_ONLY to DC_PICTURE_SRGB, they are tried in this order. */
typedef enum dc_picture_cause {
    DC_PICTURE_UNEXPLAINED,
    DC_PICTURE_SIZE,
    DC_PICTURE_ALPHA_ONLY,
    DC_PICTURE_FLIPPED,
    DC_PICTURE_RED_BLUE_SWAPPED,
    DC_PICTURE_FLIPPED_AND_SWAPPED,
    DC_PICTURE_MIRRORED,
    DC_PICTURE_SRGB, /* needs the scene: encoding loses too much for two images to show it */
    DC_PICTURE_BLANK,
    DC_PICTURE_CAUSE_COUNT
} dc_picture_cause;

/* How to read the image so that the fault is gone. */
typedef struct dc_picture_undo {
    bool flipped, mirrored, swapped, without_alpha, srgb;
} dc_picture_undo;

typedef struct dc_picture_fault {
    const char *id;
    const char *summary;         /* for `compare` */
    const char *predicate, *fix; /* for a diagnosis */
    dc_picture_undo undo;
} dc_picture_fault;

extern const dc_picture_fault dc_picture_faults[DC_PICTURE_CAUSE_COUNT];

#endif
