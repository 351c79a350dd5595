#include "compare/picture_faults.h"

#include <stddef.h>

#define CHANNEL_FIX "read the pixels as GL_RGBA, or swap the channels before saving"
#define ROW_FIX "glReadPixels gives the bottom row first, and a PNG starts with the top row"

const dc_picture_fault dc_picture_faults[DC_PICTURE_CAUSE_COUNT] = {
    [DC_PICTURE_SIZE] = {.id = "size-mismatch"},
    [DC_PICTURE_ALPHA_ONLY] = {"alpha-only",
                               "only alpha differs: the colours match (--ignore-alpha passes this)",
                               "has the right colours, and differs only in alpha",
                               "clear to the scene's alpha and write it from the shader; for a "
                               "screenshot whose alpha means nothing, pass --ignore-alpha",
                               {.without_alpha = true}},
    [DC_PICTURE_FLIPPED] = {"image-flipped",
                            "the image is flipped upside down: " ROW_FIX,
                            "is upside down",
                            ROW_FIX ": reverse the rows before saving",
                            {.flipped = true}},
    [DC_PICTURE_RED_BLUE_SWAPPED] = {"red-blue-swapped",
                                     "red and blue are swapped: BGRA pixels were saved as RGBA",
                                     "has red and blue swapped: BGRA pixels were saved as RGBA",
                                     CHANNEL_FIX,
                                     {.swapped = true}},
    [DC_PICTURE_FLIPPED_AND_SWAPPED] =
        {"flipped-and-swapped",
         "the image is flipped upside down, and red and blue are swapped",
         "is upside down, and has red and blue swapped",
         CHANNEL_FIX "; " ROW_FIX,
         {.flipped = true, .swapped = true}},
    [DC_PICTURE_MIRRORED] =
        {"image-mirrored",
         "the image is flipped left to right",
         "is flipped left to right",
         "look for a negated x in the projection, or for columns saved in reverse",
         {.mirrored = true}},
    [DC_PICTURE_SRGB] = {"srgb-encoded",
                         NULL,
                         "is right if its colours are taken as sRGB-encoded",
                         "disable GL_FRAMEBUFFER_SRGB, or pass --srgb if that is meant",
                         {.srgb = true}},
    [DC_PICTURE_BLANK] = {.id = "blank",
                          .summary = "the image is blank: every pixel has the same colour"},
};
