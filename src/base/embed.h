/* Files that are built into the program. */
#ifndef LUAR_EMBED_H
#define LUAR_EMBED_H

/* Declares the file's bytes as `name`, and their end as `name_end`. */
#define LUAR_EMBED(name, path)                                                                               \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name "_end:\n.popsection");           \
    extern const unsigned char name[] __attribute__((visibility("hidden"))),                                 \
        name##_end[] __attribute__((visibility("hidden")))
#endif
