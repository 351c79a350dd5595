/* Says which lines of a shader changed. */
#include "compare/changes/comparison.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

#define MOST_QUOTED 3U
#define MOST_NUMBERED 8U
/* Of a longer line, only what is near the change is quoted. */
#define LONGEST_QUOTE 100U
#define CONTEXT 24U

typedef struct line {
    const char *text;
    size_t length;
    uint32_t number;
} line;

/* Without the space around it. Returns false at the end. */
static bool next_line(const char **rest, line *next) {
    if (!**rest) {
        return false;
    }
    const size_t length = strcspn(*rest, "\n");
    const size_t indent = strspn(*rest, " \t");
    *next = (line){*rest + indent, length - indent, next->number + 1};
    while (next->length && isspace((unsigned char)next->text[next->length - 1])) {
        next->length--;
    }
    *rest += length + ((*rest)[length] != 0);
    return true;
}

static bool is_code(const line *one) {
    return one->length && strncmp(one->text, "//", 2) != 0;
}

/* The first lines of `text` that `other` lacks. Returns how many there are in all. */
static uint32_t find_own_lines(const char *text, const char *other, line own[MOST_NUMBERED],
                               bool *failed) {
    dc_table others = {0};
    dc_error error;
    uint32_t count = 0, number;
    for (line one = {0}; next_line(&other, &one);) {
        const uint64_t key = dc_hash(0, one.text, one.length);
        *failed |= !dc_table_add(&others, &key, sizeof key, &number, &error);
    }
    for (line one = {0}; next_line(&text, &one);) {
        const uint64_t key = dc_hash(0, one.text, one.length);
        if (is_code(&one) && dc_table_find(&others, &key, sizeof key) == DC_NO_KEY &&
            count++ < MOST_NUMBERED) {
            own[count - 1] = one;
        }
    }
    dc_table_free(&others);
    return count;
}

static void quote(dc_text *text, const line *one, const line *other) {
    size_t start = 0;
    while (other && start < DC_MIN(one->length, other->length) &&
           one->text[start] == other->text[start]) {
        start++;
    }
    const bool is_long = DC_MAX(one->length, other ? other->length : 0) > LONGEST_QUOTE;
    start = is_long && start > CONTEXT ? start - CONTEXT : 0;
    const size_t length = DC_MIN(one->length - start, LONGEST_QUOTE);
    dc_text_print(text, "`%s%.*s%s`", start ? "..." : "", (int)length, one->text + start,
                  start + length < one->length ? "..." : "");
}

void dc_word_lines(const char *before, const char *after, dc_text *text, bool *failed) {
    line old[MOST_NUMBERED] = {0}, new[MOST_NUMBERED] = {0};
    const uint32_t counts[] = {find_own_lines(before, after, old, failed),
                               find_own_lines(after, before, new, failed)};
    const uint32_t most = DC_MAX(counts[0], counts[1]);
    for (uint32_t i = 0; i < DC_MIN(most, MOST_QUOTED); i++) {
        const line *was = i < counts[0] ? &old[i] : NULL, *is = i < counts[1] ? &new[i] : NULL;
        dc_text_print(text, "%s line %u", i ? "," : ":", (is ? is : &old[i])->number);
        if (was) {
            dc_text_print(text, " was ");
            quote(text, was, is);
        }
        dc_text_print(text, "%s", !is ? " and is gone" : was ? " and is " : " is new, ");
        if (is) {
            quote(text, is, was);
        }
    }
    for (uint32_t i = MOST_QUOTED; i < DC_MIN(counts[1], MOST_NUMBERED); i++) {
        dc_text_print(text, "%s %u", i == MOST_QUOTED ? ", and so did lines" : ",", new[i].number);
    }
    dc_text_print(text, "%s",
                  !most                       ? ": its lines are in another order"
                  : counts[1] > MOST_NUMBERED ? " and more"
                                              : "");
}
