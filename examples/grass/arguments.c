#include "grass.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MISTAKE_ID(constant, id) id,
static const char *const ids[MISTAKE_COUNT] = {"none", MISTAKES(MISTAKE_ID)};

static mistake mistake_called(const char *id) {
    mistake found = NO_MISTAKE;
    while (found < MISTAKE_COUNT && strcmp(ids[found], id) != 0) {
        found++;
    }
    return found;
}

void grass_read_arguments(grass *state, int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "--list")) {
        for (mistake listed = NO_MISTAKE + 1; listed < MISTAKE_COUNT; listed++) {
            puts(ids[listed]);
        }
        exit(EXIT_SUCCESS);
    }
    bool ok = argc % 2 == 1;
    for (int i = 1; ok && i < argc; i += 2) {
        if (!strcmp(argv[i], "--mistake")) {
            state->mistake = mistake_called(argv[i + 1]);
            ok = state->mistake < MISTAKE_COUNT;
        } else if (!strcmp(argv[i], "--frames")) {
            state->frames = (int)strtol(argv[i + 1], NULL, 10);
        } else {
            state->screenshot = argv[i + 1];
            ok = !strcmp(argv[i], "--screenshot");
        }
    }
    if (!ok) {
        fputs("usage: grass [--mistake ID] [--frames N] [--screenshot FILE.ppm]\n"
              "       grass --list\n",
              stderr);
        exit(EXIT_FAILURE);
    }
}
