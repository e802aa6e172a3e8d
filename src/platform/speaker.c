#include "platform/speaker.h"

#include <fcntl.h>
#include <unistd.h>

enum { BUFFER_FRAMES = 1024, LOWEST_RATE = 1000, HIGHEST_RATE = 192000 };

static void fill(void *mixer, Uint8 *stream, int bytes) {
    luar_mixer_fill(mixer, (luar_stereo *)stream, (size_t)bytes / sizeof(luar_stereo));
}

static bool open_device(luar_speaker *speaker, luar_error *error) {
    const luar_sdl *sdl = &speaker->sdl;
    if (sdl->SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return luar_fail(error, "%s", sdl->SDL_GetError());
    SDL_AudioSpec wanted = {.freq = LUAR_MIXER_RATE, .format = AUDIO_F32SYS, .channels = 2};
    wanted.samples = BUFFER_FRAMES, wanted.callback = fill, wanted.userdata = &speaker->mixer;
    speaker->device = sdl->SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!speaker->device) {
        luar_fail(error, "%s", sdl->SDL_GetError());
        sdl->SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return false;
    }
    sdl->SDL_PauseAudioDevice(speaker->device, 0);
    return true;
}

/* ALSA prints a page of complaints when it finds no card, so standard error goes to /dev/null meanwhile. */
bool luar_speaker_open(luar_speaker *speaker, luar_error *error) {
    if (!luar_sdl_load(&speaker->sdl, error)) return false;
    int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0),
        null_device = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (kept >= 0 && null_device >= 0) dup2(null_device, STDERR_FILENO);
    if (null_device >= 0) close(null_device);
    bool opened = open_device(speaker, error);
    if (kept >= 0) dup2(kept, STDERR_FILENO), close(kept);
    return opened;
}

void luar_speaker_close(luar_speaker *speaker) {
    if (!speaker->device) return;
    speaker->sdl.SDL_CloseAudioDevice(speaker->device);
    speaker->sdl.SDL_QuitSubSystem(SDL_INIT_AUDIO);
    for (size_t i = 0; i < speaker->clips.count; i++) luar_free(speaker->clips.items[i].frames);
    luar_free(speaker->clips.items);
    *speaker = (luar_speaker){0};
}

static bool keep_clip(luar_speaker *speaker, SDL_AudioStream *converted, int rate, luar_error *error) {
    int bytes = speaker->sdl.SDL_AudioStreamAvailable(converted);
    luar_stereo *frames = LUAR_RESERVE(speaker->clips, 1) ? luar_allocate((size_t)bytes + 1, 1) : NULL;
    if (!frames) return luar_out_of_memory(error);
    bytes = speaker->sdl.SDL_AudioStreamGet(converted, frames, bytes);
    speaker->clips.items[speaker->clips.count++] =
        (luar_clip){frames, bytes > 0 ? bytes / sizeof *frames : 0, rate};
    return true;
}

/* The mixer changes the rate, since SDL's streams lose the end of a clip when they do. */
static bool add_clip(luar_speaker *speaker, const SDL_AudioSpec *spec, const void *samples, size_t bytes,
                     luar_error *error) {
    const luar_sdl *sdl = &speaker->sdl;
    if (spec->freq < LOWEST_RATE || spec->freq > HIGHEST_RATE)
        return luar_fail(error, "its rate must be from %d to %d Hz", LOWEST_RATE, HIGHEST_RATE);
    size_t second = (size_t)spec->freq * spec->channels * (SDL_AUDIO_BITSIZE(spec->format) / 8);
    if (bytes > LUAR_MAX_CLIP_SECONDS * second)
        return luar_fail(error, "it is over %d seconds long", LUAR_MAX_CLIP_SECONDS);
    SDL_AudioStream *stream =
        sdl->SDL_NewAudioStream(spec->format, spec->channels, spec->freq, AUDIO_F32SYS, 2, spec->freq);
    bool converted = stream != NULL;
    for (size_t at = 0; converted && at < bytes; at += second) {
        int piece = (int)(bytes - at < second ? bytes - at : second);
        converted = sdl->SDL_AudioStreamPut(stream, (const char *)samples + at, piece) == 0;
    }
    bool kept = converted ? keep_clip(speaker, stream, spec->freq, error)
                          : luar_fail(error, "%s", sdl->SDL_GetError());
    sdl->SDL_FreeAudioStream(stream);
    return kept;
}

bool luar_speaker_add_mono(luar_speaker *speaker, const float *samples, size_t count, int rate,
                           luar_error *error) {
    SDL_AudioSpec spec = {.freq = rate, .format = AUDIO_F32SYS, .channels = 1};
    return add_clip(speaker, &spec, samples, count * sizeof *samples, error);
}

bool luar_speaker_add_wav(luar_speaker *speaker, const char *path, luar_error *error) {
    const luar_sdl *sdl = &speaker->sdl;
    SDL_AudioSpec spec;
    Uint8 *samples = NULL;
    Uint32 bytes = 0;
    if (!sdl->SDL_LoadWAV_RW(sdl->SDL_RWFromFile(path, "rb"), 1, &spec, &samples, &bytes))
        return luar_fail(error, "%s", sdl->SDL_GetError());
    bool added = add_clip(speaker, &spec, samples, bytes, error);
    sdl->SDL_FreeWAV(samples);
    return added;
}

void luar_speaker_play(luar_speaker *speaker, size_t clip, float volume, float pan, double speed,
                       bool loops) {
    speaker->sdl.SDL_LockAudioDevice(speaker->device);
    luar_mixer_play(&speaker->mixer, speaker->clips.items[clip], volume, pan, speed, loops);
    speaker->sdl.SDL_UnlockAudioDevice(speaker->device);
}

void luar_speaker_stop(luar_speaker *speaker, size_t clip) {
    speaker->sdl.SDL_LockAudioDevice(speaker->device);
    luar_mixer_stop(&speaker->mixer, speaker->clips.items[clip]);
    speaker->sdl.SDL_UnlockAudioDevice(speaker->device);
}
