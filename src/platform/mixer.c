#include "platform/mixer.h"

#include <math.h>
#include <string.h>

static const float FADE_STEP = 1 / (0.25F * LUAR_MIXER_RATE);
static const float KNEE = 0.75F; /* louder samples are soft-clipped */

static float priority(const luar_voice *voice) {
    if (voice->clip.length == 0) return -1;
    return voice->loops && !voice->stopping ? INFINITY : voice->gain.left + voice->gain.right;
}

void luar_mixer_play(luar_mixer *mixer, luar_clip clip, float volume, float pan, double speed, bool loops) {
    luar_voice *chosen = mixer->voices;
    for (int i = 1; i < LUAR_MIXER_VOICES; i++)
        if (priority(&mixer->voices[i]) < priority(chosen)) chosen = &mixer->voices[i];
    luar_stereo gain = {volume * fminf(1 - pan, 1), volume * fminf(1 + pan, 1)};
    double stride = speed * clip.rate / LUAR_MIXER_RATE;
    *chosen = (luar_voice){.clip = clip, .gain = gain, .stride = stride, .loops = loops, .level = !loops};
}

void luar_mixer_stop(luar_mixer *mixer, luar_clip clip) {
    for (int i = 0; i < LUAR_MIXER_VOICES; i++)
        if (mixer->voices[i].clip.frames == clip.frames) mixer->voices[i].stopping = true;
}

static void add_next_frame(luar_voice *voice, luar_stereo *sum) {
    size_t at = (size_t)voice->position, length = voice->clip.length;
    luar_stereo from = voice->clip.frames[at], to = voice->clip.frames[at + 1 < length ? at + 1 : 0];
    float fraction = at + 1 < length || voice->loops ? (float)(voice->position - (double)at) : 0;
    sum->left += (from.left + (to.left - from.left) * fraction) * voice->gain.left * voice->level;
    sum->right += (from.right + (to.right - from.right) * fraction) * voice->gain.right * voice->level;

    voice->level = fminf(voice->level + (voice->stopping ? -FADE_STEP : FADE_STEP), 1);
    voice->position += voice->stride;
    bool ended = voice->position >= (double)length;
    if (ended) voice->position = fmod(voice->position, (double)length);
    if ((ended && !voice->loops) || voice->level <= 0) *voice = (luar_voice){0};
}

static float soft_clip(float sample) {
    if (isnan(sample)) return 0;
    float excess = fabsf(sample) - KNEE;
    return excess <= 0 ? sample : copysignf(KNEE + (1 - KNEE) * tanhf(excess / (1 - KNEE)), sample);
}

void luar_mixer_fill(luar_mixer *mixer, luar_stereo *out, size_t count) {
    memset(out, 0, count * sizeof *out);
    for (luar_voice *voice = mixer->voices; voice < mixer->voices + LUAR_MIXER_VOICES; voice++)
        for (size_t i = 0; i < count && voice->clip.length > 0; i++) add_next_frame(voice, &out[i]);
    for (size_t i = 0; i < count; i++)
        out[i] = (luar_stereo){soft_clip(out[i].left), soft_clip(out[i].right)};
}
