#include "capture/history/takers.h"

#include <stdlib.h>

#define MOST_ANSWERS 4096U

static bool take_renderer(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    char **renderer = &reader->sink->renderer;
    *renderer = *renderer ? *renderer : dc_payload_printable(payload, error);
    return *renderer != NULL;
}

static bool take_answer(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    dc_paths *answers = &reader->sink->answers;
    char *answer = dc_payload_printable(payload, error);
    if (!answer) {
        return false;
    }
    size_t place = 0;
    while (place < answers->count && strcmp(answers->items[place], answer) < 0) {
        place++;
    }
    if (answers->count == MOST_ANSWERS ||
        (place < answers->count && !strcmp(answers->items[place], answer))) {
        free(answer);
        return true;
    }
    if (!dc_paths_adopt(answers, answer, error)) {
        return false;
    }
    memmove(&answers->items[place + 1], &answers->items[place],
            (answers->count - 1 - place) * sizeof answer);
    answers->items[place] = answer;
    return true;
}

bool dc_take_event(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    static dc_record_taker *const takers[DC_EVENT_KIND_COUNT] = {
        [DC_EVENT_LINK] = dc_take_link,       [DC_EVENT_LEVEL] = dc_take_level,
        [DC_EVENT_RELEASE] = dc_take_release, [DC_EVENT_TEXELS] = dc_take_texels,
        [DC_EVENT_CALL] = dc_take_call,       [DC_EVENT_OMISSION] = dc_take_omission,
        [DC_EVENT_REFUSAL] = dc_take_refusal, [DC_EVENT_CLEAR] = dc_take_clear,
        [DC_EVENT_BLIT] = dc_take_blit,       [DC_EVENT_COPY] = dc_take_copy,
        [DC_EVENT_MIPMAPS] = dc_take_mipmaps, [DC_EVENT_PICTURE] = dc_take_picture,
        [DC_EVENT_RENDERER] = take_renderer,  [DC_EVENT_ANSWER] = take_answer,
    };
    uint32_t kind;
    if (!dc_payload_take(&payload, &kind, sizeof kind, error) || kind >= DC_EVENT_KIND_COUNT) {
        return dc_fail_damaged(error);
    }
    reader->history = reader->history ? reader->history : dc_history_create(error);
    return reader->history && takers[kind](reader, payload, error);
}
