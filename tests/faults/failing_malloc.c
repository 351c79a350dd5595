/* A preload library that fails allocation number $FAIL_ALLOCATION, and then creates the file
 * $FAILED_MARK. A forked process counts on from its parent's number. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

static bool fails(void) {
    static atomic_long count;
    const char *number = getenv("FAIL_ALLOCATION");
    const char *mark = getenv("FAILED_MARK");
    if (!number || !mark || ++count != strtol(number, NULL, 10)) {
        return false;
    }
    close(creat(mark, 0666));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    return fails() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return fails() ? NULL : __libc_realloc(ptr, size);
}
