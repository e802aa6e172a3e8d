/* The sound device, with the clips that it can play. It must stay at one address while it is open. */
#ifndef LUAR_SPEAKER_H
#define LUAR_SPEAKER_H
#include "base/memory.h"
#include "platform/mixer.h"
#include "platform/sdl.h"

enum { LUAR_MAX_CLIP_SECONDS = 600 };

typedef struct luar_speaker {
    luar_sdl sdl;
    SDL_AudioDeviceID device; /* 0 once closed */
    luar_mixer mixer;         /* shared with SDL's thread */
    LUAR_ARRAY(luar_clip) clips;
} luar_speaker;

/* Takes a zeroed speaker. Fails when there is no device. */
bool luar_speaker_open(luar_speaker *speaker, luar_error *error);
void luar_speaker_close(luar_speaker *speaker);

/* Each appends to `clips`. */
bool luar_speaker_add_mono(luar_speaker *speaker, const float *samples, size_t count, int rate,
                           luar_error *error);
bool luar_speaker_add_wav(luar_speaker *speaker, const char *path, luar_error *error);

void luar_speaker_play(luar_speaker *speaker, size_t clip, float volume, float pan, double speed, bool loops);
void luar_speaker_stop(luar_speaker *speaker, size_t clip);
#endif
