#include "base/shell.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"

static void append_word(dc_text *text, const char *word) {
    const char *quote = *word && !word[strspn(word, PLAIN)] ? "" : "'";
    dc_text_print(text, " %s%s", quote, *word == '-' ? "./" : "");
    for (; *word; word++) {
        dc_text_print(text, *word == '\'' ? "'\\'%c" : "%c", *word);
    }
    dc_text_print(text, "%s", quote);
}

char *dc_shell_command(dc_error *error, const char *start, ...) {
    dc_text text = {0};
    dc_text_print(&text, "%s", start);
    va_list words;
    va_start(words, start);
    for (const char *word; (word = va_arg(words, const char *));) {
        append_word(&text, word);
    }
    va_end(words);
    return dc_text_take(&text, error);
}
