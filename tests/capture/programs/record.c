/* record LIBRARY FILE PROGRAM...: saves the raw records of a small program, for the reader's tests
 * and as seeds for fuzzing. They must fit one ring, which nothing empties. With $WHOLE,
 * they are those of --save; otherwise those of --golden. */
#include "capture/shared/channel.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const uint64_t size = dc_ring_offset(DC_CHANNEL_RINGS);
    const int memory = memfd_create("channel", 0);
    dc_channel *channel = argc > 3 && ftruncate(memory, (off_t)size) == 0
                              ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0)
                              : MAP_FAILED;
    if (channel == MAP_FAILED) {
        return EXIT_FAILURE;
    }
    channel->version = DC_CHANNEL_VERSION;
    channel->reader = getpid();
    channel->end_whole = getenv("WHOLE") ? UINT32_MAX : 0;
    channel->geometry = !channel->end_whole;
    if (fork() == 0) {
        char path[32];
        snprintf(path, sizeof path, "/proc/self/fd/%d", memory);
        setenv(DC_CHANNEL_VARIABLE, path, 1);
        setenv("LD_PRELOAD", argv[1], 1);
        execv(argv[3], argv + 3);
        _exit(EXIT_FAILURE);
    }
    int status = 1;
    wait(&status);
    FILE *file = fopen(argv[2], "wb");
    return status || !file ||
           fwrite((char *)channel + dc_ring_offset(0), channel->rings[0].written, 1, file) != 1 ||
           fclose(file) != 0;
}
