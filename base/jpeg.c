#include "base/jpeg.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

/* Each scan of a progressive file costs a pass over the image, and may take only a few bytes. */
#define MOST_SCANS 500

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr messages;
    struct jpeg_progress_mgr progress;
    jmp_buf failure;
    const uint8_t *data;
    dc_error *error;
} decoder;

bool dc_is_jpeg(const uint8_t *data, size_t size) {
    return size >= 2 && data[0] == 0xff && data[1] == 0xd8;
}

static void give_up(j_common_ptr jpeg) {
    decoder *self = jpeg->client_data;
    char text[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, text);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) {
        dc_error_set(self->error, "out of memory");
    } else {
        dc_error_set(self->error, "not a readable JPEG: %s", text);
    }
    longjmp(self->failure, 1);
}

/* Bytes left over from a scan mean that it was misread, unless they are a camera's padding. */
static bool skipped_no_pixels(const decoder *self) {
    if (self->jpeg.input_scan_number == 0) {
        return true;
    }
    const uint8_t *at = self->jpeg.src->next_input_byte;
    int left = self->messages.msg_parm.i[0];
    while (left > 0 && at > self->data && *--at == 0) {
        left--;
    }
    return left == 0;
}

/* Any other warning means that some pixels are a guess. */
static void weigh_warning(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                          (code == JWRN_EXTRANEOUS_DATA && skipped_no_pixels(jpeg->client_data));
    if (level < 0 && !harmless) {
        give_up(jpeg);
    }
}

static void limit_scans(j_common_ptr jpeg) {
    decoder *self = jpeg->client_data;
    if (self->jpeg.input_scan_number > MOST_SCANS) {
        dc_error_set(self->error, "the JPEG is past the limit of %d scans", MOST_SCANS);
        longjmp(self->failure, 1);
    }
}

static bool decode(decoder *self, size_t size, dc_image *image) {
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &self->progress;
    jpeg_mem_src(jpeg, self->data, size);
    jpeg_read_header(jpeg, TRUE);
    if (!dc_image_create(image, jpeg->image_width, jpeg->image_height, self->error)) {
        return false;
    }
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg->dct_method = JDCT_ISLOW; /* which has the same bits on every CPU */
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < image->height) {
        jpeg_read_scanlines(jpeg, &(JSAMPROW){dc_image_at(image, 0, jpeg->output_scanline)}, 1);
    }
    return jpeg_finish_decompress(jpeg);
}

static bool try_decoding(decoder *self, size_t size, dc_image *image) {
    if (setjmp(self->failure)) {
        return false;
    }
    return decode(self, size, image);
}

bool dc_jpeg_decode(const uint8_t *data, size_t size, dc_image *image, dc_error *error) {
    *image = (dc_image){0};
    decoder self = {.progress.progress_monitor = limit_scans, .data = data, .error = error};
    self.jpeg.client_data = &self;
    self.jpeg.err = jpeg_std_error(&self.messages);
    self.messages.error_exit = give_up;
    self.messages.emit_message = weigh_warning;
    const bool ok = try_decoding(&self, size, image);
    jpeg_destroy_decompress(&self.jpeg);
    if (!ok) {
        dc_image_free(image);
    }
    return ok;
}
