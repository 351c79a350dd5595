/* Text files built into the program. */
#ifndef DC_BASE_EMBED_H
#define DC_BASE_EMBED_H

/* Defines `name` as the terminated text of a file, whose path is from the project's root. The
 * compiler does not report this dependency, so the object needs a rule in mk/. */
#define DC_EMBED(name, path)                                                                       \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif
