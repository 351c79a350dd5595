#include "cli/timing.h"

#include "base/clock.h"
#include "base/memory.h"

#include <stdlib.h>

#define WARM_UP_FRAMES 2
#define LEAST_FRAMES 5U
#define LEAST_SECONDS 0.5

typedef bool frame_function(void *context, dc_error *error);

typedef struct reference_frame {
    dc_renderer *renderer;
    const dc_scene *scene;
    dc_image image;
} reference_frame;

static int by_value(const void *left, const void *right) {
    return DC_COMPARE(*(const double *)left, *(const double *)right);
}

static bool time_frames(frame_function *draw, void *context, uint32_t frames, double *milliseconds,
                        dc_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < WARM_UP_FRAMES; i++) {
        ok = draw(context, error);
    }
    double *times = NULL;
    size_t count = 0;
    size_t capacity = 0;
    const double deadline = frames ? 0 : dc_clock() + LEAST_SECONDS;
    do {
        ok = ok && DC_RESERVE(times, capacity, count + 1, error);
        const double start = dc_clock();
        ok = ok && draw(context, error);
        if (ok) {
            times[count++] = dc_clock() - start;
        }
    } while (ok && (count < (frames ? frames : LEAST_FRAMES) || dc_clock() < deadline));
    if (ok) {
        qsort(times, count, sizeof *times, by_value);
        *milliseconds = 1000 * (times[count / 2] + times[(count - 1) / 2]) / 2;
    }
    free(times);
    return ok;
}

static bool draw_reference(void *context, dc_error *error) {
    reference_frame *frame = context;
    return dc_render(frame->renderer, frame->scene, &frame->image, NULL, error);
}

static bool draw_gl(void *job, dc_error *error) {
    return dc_gl_job_draw(job, error);
}

bool dc_time_reference(dc_renderer *renderer, const dc_scene *scene, uint32_t frames,
                       double *milliseconds, dc_error *error) {
    reference_frame frame = {.renderer = renderer, .scene = scene};
    const bool ok = time_frames(draw_reference, &frame, frames, milliseconds, error);
    dc_image_free(&frame.image);
    return ok;
}

bool dc_time_gl(dc_gl_job *job, uint32_t frames, double *milliseconds, dc_error *error) {
    return time_frames(draw_gl, job, frames, milliseconds, error);
}
