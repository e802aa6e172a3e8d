#include "base/isa.h"

#include <strings.h>

const char *luar_isa_name(luar_isa isa) {
    static const char *const names[LUAR_ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

bool luar_isa_runs_here(luar_isa isa) {
#ifdef __x86_64__
    bool avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    if (isa == LUAR_ISA_AVX2) return avx2;
    if (isa == LUAR_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd");
#endif
    return isa == LUAR_ISA_BASELINE;
}

bool luar_isa_choose(const char *name, luar_isa *isa, luar_error *error) {
    for (int candidate = LUAR_ISA_COUNT - 1; candidate >= 0; candidate--) {
        *isa = (luar_isa)candidate;
        if (name && strcasecmp(name, luar_isa_name(*isa)) != 0) continue;
        if (luar_isa_runs_here(*isa)) return true;
        if (name) return luar_fail(error, "this processor cannot run the %s kernels", luar_isa_name(*isa));
    }
    return luar_fail(error, "the instruction set must be avx512, avx2 or baseline, not '%s'", name);
}
