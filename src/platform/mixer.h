/* Adds up the sounds that are playing. It takes no lock and never allocates. */
#ifndef LUAR_MIXER_H
#define LUAR_MIXER_H
#include <stdbool.h>
#include <stddef.h>

enum { LUAR_MIXER_RATE = 48000, LUAR_MIXER_VOICES = 32 };

typedef struct luar_stereo {
    float left, right;
} luar_stereo;

typedef struct luar_clip {
    const luar_stereo *frames;
    size_t length;
    int rate; /* frames a second */
} luar_clip;

typedef struct luar_voice {
    luar_clip clip; /* empty when the voice is free */
    luar_stereo gain;
    double stride, position; /* in the clip's frames */
    bool loops;
    bool stopping;
    float level; /* eases from 0 to 1 as a loop starts, and back as any voice stops, so that neither clicks */
} luar_voice;

/* All zeros is a silent one. */
typedef struct luar_mixer {
    luar_voice voices[LUAR_MIXER_VOICES];
} luar_mixer;

/* `pan` runs from -1 at the left to 1 at the right. With no voice free, the quietest is replaced. */
void luar_mixer_play(luar_mixer *mixer, luar_clip clip, float volume, float pan, double speed, bool loops);
void luar_mixer_stop(luar_mixer *mixer, luar_clip clip);
void luar_mixer_fill(luar_mixer *mixer, luar_stereo *out, size_t count);
#endif
