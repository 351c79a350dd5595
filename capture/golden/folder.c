/* A golden's folder. What the program asked its driver has a file of its own, so that the others
 * are the same whichever driver ran it. */
#include "capture/golden/golden.h"

#include "base/output.h"
#include "base/png.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INPUTS "inputs.bin"
#define POSITIONS "geometry.bin"
#define ANSWERS "driver.txt"

/* Beside geometry.bin. */
#define OLD_SCREENSHOTS 16U

typedef struct path {
    char text[PATH_MAX + 64];
} path;

static path path_of(const char *folder, const char *name) {
    path result;
    snprintf(result.text, sizeof result.text, "%s/%s", folder, name);
    return result;
}

static path image_path(const char *folder, const dc_golden_frame *frame, dc_golden_image which) {
    char name[64];
    snprintf(name, sizeof name, frame->view ? "%s-%u-%u.png" : "%s-%u.png",
             which == DC_GOLDEN_PICTURE ? "frame" : "screenshot", frame->number, frame->view + 1);
    return path_of(folder, name);
}

static bool exists(const char *folder, const char *name) {
    return access(path_of(folder, name).text, F_OK) == 0;
}

dc_golden_kind dc_golden_kind_in(const char *folder) {
    return exists(folder, INPUTS)      ? DC_GOLDEN_PICTURES
           : exists(folder, POSITIONS) ? DC_GOLDEN_POSITIONS
                                       : DC_GOLDEN_NONE;
}

/* Git may have given its lines other ends. */
static bool read_answers(const char *folder, dc_program_golden *golden, dc_error *error) {
    dc_bytes file = {0};
    if (exists(folder, ANSWERS) && !dc_file_read(path_of(folder, ANSWERS).text, &file, error)) {
        return false;
    }
    char *text = golden->answers = (char *)file.data;
    size_t kept = 0;
    for (size_t i = text ? strcspn(text, "\n") + 1 : 0; text && i < file.size; i++) {
        text[kept] = text[i];
        kept += text[i] != '\r';
    }
    if (text) {
        text[kept] = '\0';
    }
    return true;
}

bool dc_program_golden_read(const char *folder, dc_program_golden *golden, dc_error *error) {
    const path inputs = path_of(folder, INPUTS);
    dc_bytes file = {0};
    const bool ok = dc_file_read(inputs.text, &file, error) &&
                    (dc_program_golden_decode(file.data, file.size, golden, error) ||
                     dc_fail_in(error, "%s", inputs.text)) &&
                    read_answers(folder, golden, error);
    golden->folder = folder;
    free(file.data);
    return ok;
}

bool dc_program_golden_read_image(const dc_program_golden *golden, const dc_golden_frame *frame,
                                  dc_golden_image which, dc_image *image, dc_error *error) {
    if (!golden->folder) {
        const dc_bytes png =
            dc_blob_bytes(&golden->pngs, golden->frame_pngs[frame - golden->frames][which]);
        return dc_png_decode(png.data, png.size, image, error);
    }
    const path file = image_path(golden->folder, frame, which);
    return dc_png_read(file.text, image, error) &&
           (dc_image_digest(image) ==
                (which == DC_GOLDEN_PICTURE ? frame->picture : frame->screenshot) ||
            dc_fail(error,
                    "%s is not the picture that was written with " INPUTS
                    ": restore it, or write the golden again with --update",
                    file.text));
}

static bool has_image(const dc_golden_frame *frame, dc_golden_image which) {
    return which == DC_GOLDEN_PICTURE || frame->screenshot;
}

static bool may_write(const char *folder, const dc_program_golden *golden, dc_error *error) {
    bool ok =
        dc_output_may_replace(path_of(folder, INPUTS).text, DC_OUTPUT_GEOMETRY, NULL, error) &&
        (!golden->answers ||
         dc_output_may_replace(path_of(folder, ANSWERS).text, DC_OUTPUT_ANSWERS, NULL, error));
    for (uint32_t i = 0; ok && i < 2 * golden->header.frame_count; i++) {
        const dc_golden_frame *frame = &golden->frames[i / 2];
        ok =
            !has_image(frame, i % 2) || dc_output_may_replace(image_path(folder, frame, i % 2).text,
                                                              DC_OUTPUT_PNG, NULL, error);
    }
    return ok;
}

static bool write_images(const char *folder, const dc_program_golden *golden, dc_table *written,
                         dc_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < 2 * golden->header.frame_count; i++) {
        const dc_golden_frame *frame = &golden->frames[i / 2];
        const uint32_t key[] = {frame->number, frame->view, i % 2};
        dc_image image = {0};
        uint32_t number;
        ok = !has_image(frame, i % 2) ||
             (dc_program_golden_read_image(golden, frame, i % 2, &image, error) &&
              dc_png_write(image_path(folder, frame, i % 2).text, &image, error) &&
              dc_table_add(written, key, sizeof key, &number, error));
        dc_image_free(&image);
    }
    return ok;
}

static void remove_image(const char *folder, const dc_golden_frame *frame, dc_golden_image which,
                         const dc_table *written) {
    const uint32_t key[] = {frame->number, frame->view, which};
    if (dc_table_find(written, key, sizeof key) == DC_NO_KEY) {
        dc_output_remove(image_path(folder, frame, which).text, DC_OUTPUT_PNG);
    }
}

static void remove_leftovers(const char *folder, const dc_program_golden *earlier,
                             const dc_table *written) {
    for (uint32_t i = 0; i < 2 * earlier->header.frame_count; i++) {
        if (has_image(&earlier->frames[i / 2], i % 2)) {
            remove_image(folder, &earlier->frames[i / 2], i % 2, written);
        }
    }
    for (uint32_t i = 0; i < OLD_SCREENSHOTS && exists(folder, POSITIONS); i++) {
        remove_image(folder, &(dc_golden_frame){.number = i}, DC_GOLDEN_SCREENSHOT, written);
    }
    dc_output_remove(path_of(folder, POSITIONS).text, DC_OUTPUT_GEOMETRY);
}

static bool write_answers(const char *folder, const char *answers, dc_error *error) {
    if (!answers) {
        dc_output_remove(path_of(folder, ANSWERS).text, DC_OUTPUT_ANSWERS);
        return true;
    }
    dc_text text = {0};
    dc_text_print(&text, DC_ANSWERS_MARK "\n%s", answers);
    return dc_text_save(&text, path_of(folder, ANSWERS).text, error);
}

bool dc_program_golden_write(const char *folder, const dc_program_golden *golden, dc_error *error) {
    dc_program_golden earlier = {0};
    dc_table written = {0};
    dc_bytes file = {0};
    dc_program_golden_read(folder, &earlier, &(dc_error){0});
    const bool ok =
        may_write(folder, golden, error) && dc_program_golden_encode(golden, &file, error) &&
        dc_folder_create(folder, error) && write_images(folder, golden, &written, error) &&
        write_answers(folder, golden->answers, error) &&
        dc_file_write(path_of(folder, INPUTS).text, file.data, file.size, error);
    if (ok) {
        remove_leftovers(folder, &earlier, &written);
    }
    free(file.data);
    dc_table_free(&written);
    dc_program_golden_free(&earlier);
    return ok;
}
