--- Makes a GIF or an MP4 with ffmpeg, from pictures that gather in a folder beside it.
--- ffmpeg runs in that folder, on names of our own, so it never sees one of the user's.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local image = require "luar.image"

local GIF_MOST_FPS = 50 -- browsers slow down anything faster
local PALETTE, DRAFT = "palette.png", "draft"
local TRIAL_FRAME = 0
local CLEAR_CORNER = ",geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='alpha(X,Y)*gt(X+Y,0)':i=nearest"
local EVEN_SIDES = ",pad=iw+1:ih+1,fillborders=right=1:bottom=1,crop=floor(iw/2)*2:floor(ih/2)*2:0:0"
local PNG_COLOR_TYPE_AT, PNG_RGBA = 26, 6

---@class luar.Video
---@field path string
---@field folder string
---@field private target string where `path` leads
---@field private format string
---@field private fps number
---@field private once? boolean
---@field private carry_on fun(): boolean
local Video = {}
Video.__index = Video

--- For each format, the runs of ffmpeg that make it. `frames` is a filter that gives them as RGBA.
local RUNS = {}

local function has_alpha(self, first, last)
  for frame = first, last do
    local file <close> = io.open(self:frame_path(frame), "rb")
    if file and (file:read(PNG_COLOR_TYPE_AT) or ""):byte(PNG_COLOR_TYPE_AT) == PNG_RGBA then return true end
  end
  return false
end

--- One palette and an ordered dither, so that what stands still does not shimmer.
function RUNS.gif(self, frames, first, last)
  -- ffmpeg never wipes a frame that has no clear pixel, and it would show through all that follow.
  local corner = has_alpha(self, first, last) and CLEAR_CORNER or ""
  if self.fps > GIF_MOST_FPS then frames = frames .. ",fps=" .. GIF_MOST_FPS end
  return {
    { "-vf", frames .. ",palettegen", "-update", "1", PALETTE },
    { "-i", PALETTE, "-lavfi", frames .. corner .. "[v];[v][1]paletteuse=dither=bayer:bayer_scale=4",
      "-loop", self.once and "-1" or "0", "-f", "gif", DRAFT },
  }
end

--- Most players need 4:2:0, and so even sides, and guess wrongly at colours unless they are told.
function RUNS.mp4(_, frames)
  local filters = frames .. ",format=gbrap,premultiply=inplace=1" .. EVEN_SIDES
    .. ",scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp,format=yuv420p"
  return {
    { "-vf", filters, "-c:v", "libx264", "-crf", "17", "-colorspace", "bt709", "-color_primaries", "bt709",
      "-color_trc", "iec61966-2-1", "-color_range", "tv", "-movflags", "+faststart", "-f", "mp4", DRAFT },
  }
end

local function format_of(path)
  local extension = files.extension_of(path)
  return RUNS[extension] and extension
end

---@param path string
---@return boolean
function Video.is_video(path)
  return format_of(path) ~= nil
end

--- Where a frame is to be saved.
---@param frame integer
---@return string
function Video:frame_path(frame)
  return ("%s/%04d.png"):format(self.folder, frame)
end

--- Gives false if it was stopped.
local function encode(self, first, last)
  -- ffmpeg would start its filters afresh wherever one picture has alpha and the next has none.
  local input = { "ffmpeg", "-nostdin", "-v", "error", "-xerror", "-y", "-reinit_filter", "0",
    "-framerate", ("%.9g"):format(self.fps), "-start_number", tostring(first), "-i", "%04d.png" }
  local frames = ("scale,format=rgba,trim=end_frame=%d"):format(last - first + 1)
  for _, run in ipairs(RUNS[self.format](self, frames, first, last)) do
    local words = table.move(run, 1, #run, #input + 1, { table.unpack(input) })
    local status, said = core.run_program(words, self.folder, self.carry_on)
    if not self.carry_on() then return false end
    if not status then check.raise("%s needs ffmpeg, which cannot be started: %s", self.path, said) end
    if status ~= 0 then
      local reason = said:match("[^\r\n]+") or ("it ended with status %d"):format(status)
      check.raise("ffmpeg could not make %s: %s", self.path, (reason:gsub("%c", " ")))
    end
  end
  local is_made = core.file_stamp(self.folder .. "/" .. DRAFT) ~= ""
  return is_made or check.raise("ffmpeg did not make %s", self.path)
end

local function remove_drafts(self)
  for _, name in ipairs{ PALETTE, DRAFT } do os.remove(self.folder .. "/" .. name) end
  os.remove(self:frame_path(TRIAL_FRAME))
end

--- Leaves the folder only if there are frames in it.
function Video:__close()
  remove_drafts(self)
  os.remove(self.folder)
end

--- Makes the folder. Close the result after use.
---@param path string
---@param options { fps: number, once?: boolean, carry_on: fun(): boolean }
---@return luar.Video
function Video.new(path, options)
  core.check_output_path(path)
  local target = core.real_path(path) or path
  local made, problem = core.make_folder(target .. ".frames")
  if not made then check.raise("cannot write %s", problem) end
  return setmetatable({
    path = path, target = target, folder = target .. ".frames", format = format_of(path),
    fps = options.fps, once = options.once, carry_on = options.carry_on,
  }, Video)
end

--- Makes a tiny one, to find a missing or unfit ffmpeg before there is any work to lose.
function Video:rehearse()
  assert(image.decode("P6 2 2 255\n" .. ("\0"):rep(12))):save(self:frame_path(TRIAL_FRAME))
  local trial = setmetatable({ fps = 25 }, { __index = self })
  encode(trial, TRIAL_FRAME, TRIAL_FRAME)
  remove_drafts(self)
end

--- Puts the video in place and removes its frames. Gives false, and keeps them, if it was stopped.
---@param first integer
---@param last integer
---@return boolean
function Video:finish(first, last)
  if not encode(self, first, last) then return false end
  local renamed, problem = os.rename(self.folder .. "/" .. DRAFT, self.target)
  if not renamed then check.raise("cannot write %s: %s", self.path, problem) end
  self:discard(first, last)
  return true
end

---@param first integer
---@param last integer
function Video:discard(first, last)
  for frame = first, last do os.remove(self:frame_path(frame)) end
end

return Video
