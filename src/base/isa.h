/* Run-time dispatch by instruction set. Kernels are the files named *.simd.c. Each is compiled once for every
 * instruction set. */
#ifndef LUAR_ISA_H
#define LUAR_ISA_H
#include "base/error.h"

typedef enum luar_isa { LUAR_ISA_BASELINE, LUAR_ISA_AVX2, LUAR_ISA_AVX512, LUAR_ISA_COUNT } luar_isa;

const char *luar_isa_name(luar_isa isa);
bool luar_isa_runs_here(luar_isa isa);
/* The set called `name`, or for NULL the widest that this processor runs. */
bool luar_isa_choose(const char *name, luar_isa *isa, luar_error *error);

#define LUAR_QUOTE(text) #text
#define LUAR_STRING(macro) LUAR_QUOTE(macro)
#define LUAR_SYMBOL(name, build) __asm__(LUAR_STRING(__USER_LABEL_PREFIX__) "luar_" #name "_" build)

/* Ends the declaration of a kernel, to give each build its own symbol: `void trace(...) KERNEL(trace);` */
#define KERNEL(name) LUAR_SYMBOL(name, LUAR_STRING(LUAR_BUILD))

/* Lets plain C call a kernel: after `KERNEL_BUILDS(trace_function, trace);`,
 * call `trace_builds[isa](...)`. */
#ifdef __x86_64__
#define KERNEL_BUILDS(type, name)                                                                            \
    type name##_baseline LUAR_SYMBOL(name, "baseline"), name##_avx2 LUAR_SYMBOL(name, "avx2"),               \
        name##_avx512 LUAR_SYMBOL(name, "avx512");                                                           \
    static type *const name##_builds[LUAR_ISA_COUNT] = {name##_baseline, name##_avx2, name##_avx512}
#else
#define KERNEL_BUILDS(type, name)                                                                            \
    type name##_baseline LUAR_SYMBOL(name, "baseline");                                                      \
    static type *const name##_builds[LUAR_ISA_COUNT] = {name##_baseline}
#endif
#endif
