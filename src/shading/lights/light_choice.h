/* Chooses among the emitters of the light BVH, and says how likely each is to be chosen. */
#ifndef LUAR_LIGHT_CHOICE_H
#define LUAR_LIGHT_CHOICE_H
#include "shading/lights/emitters.h"
#include "shading/surface.h"

/* Points to be lit. A normal is zero where light from any side counts, and may be rounded by NORMAL_SLACK. */
typedef struct receiver {
    v3 position, normal;
} receiver;
#define NORMAL_SLACK 0.06F

typedef struct light_choice {
    vint emitter, instance; /* LUAR_NONE for an emitter that is in no instance */
    vint cluster;
    vfloat cluster_chance; /* that the BVH leads to that cluster */
    vfloat inner_chance;   /* that it leads from there to the emitter */
} light_choice;

/* In the lanes where choice->cluster is not LUAR_NONE on entry, chooses within that cluster. *u is remapped,
 * and can be used again. */
void choose_emitter(const luar_emitters *all, const receiver *to, unsigned lanes, vfloat *u,
                    light_choice *choice) KERNEL(choose_emitter);
/* For hits on materials that emit: sets the emitter and the instance. */
void find_emitters(const luar_emitters *all, const chunk *c, const surface *s, unsigned lanes,
                   light_choice *choice) KERNEL(find_emitters);
/* Sets the rest of such a choice. */
void find_chances(const luar_emitters *all, const receiver *to, unsigned lanes, light_choice *choice)
    KERNEL(find_chances);

/* Tells an emitter from the others, and from itself in other instances. */
INLINE vint emitter_identity(const luar_emitters *all, const light_choice *choice) {
    return (vint)((vuint)choice->emitter + (vuint)(choice->instance + 1) * (uint32_t)all->many.count) &
           INT32_MAX;
}

/* The luar_emitter_kind of each, with the flags of its instance. */
INLINE vint kind_of_chosen(const luar_emitters *all, const light_choice *choice, vmask lanes) {
    vint kind =
        (vint)vfetch(&all->many.items->kind, sizeof(luar_emitter), vint_select(lanes, choice->emitter, 0)).x;
    FOR_EACH_BIT (lane, vbits(lanes & ~vint_equal(choice->instance, LUAR_NONE)))
        kind[lane] |= all->instances.items[choice->instance[lane]].kind;
    return kind;
}
#endif
