#ifndef DC_TESTS_CAPTURE_ORCHARD_PASSES_H
#define DC_TESTS_CAPTURE_ORCHARD_PASSES_H

/* The picture goes to the framebuffer that is bound at the first call. */
void set_up(void);
void draw_frame(float seconds);

#endif
