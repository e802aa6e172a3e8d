--- Makes a GIF or an MP4 with ffmpeg, from pictures that gather in a folder beside it.
--- ffmpeg runs in a scratch folder within that, on names of our own, so it never sees one of the user's.
--- Nothing outside the scratch folder is deleted here.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local image = require "luar.image"

local GIF_MOST_FPS = 50 -- browsers slow down anything faster
local PALETTE, DRAFT = "palette.png", "draft"
local SCRATCH = "/.ffmpeg"
local CLEAR_CORNER = ",geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='alpha(X,Y)*gt(X+Y,0)':i=nearest"
local EVEN_SIDES = ",pad=iw+1:ih+1,fillborders=right=1:bottom=1,crop=floor(iw/2)*2:floor(ih/2)*2:0:0"
local PNG_COLOR_TYPE_AT, PNG_RGBA = 26, 6

---@class luar.Video
---@field path string
---@field folder string OUT.frames
---@field scratch string a folder that is emptied before and after use
---@field private format string
---@field private fps number
---@field private once? boolean
---@field private keep_going fun(): boolean
local Video = {}
Video.__index = Video

--- For each format, the runs of ffmpeg that make it. `frames` is a filter that gives them as RGBA.
local RUNS = {}

local function frame_path(folder, frame)
  return ("%s/%04d.png"):format(folder, frame)
end

local function has_alpha(folder, first, last)
  for frame = first, last do
    local file <close> = io.open(frame_path(folder, frame), "rb")
    if file and (file:read(PNG_COLOR_TYPE_AT) or ""):byte(PNG_COLOR_TYPE_AT) == PNG_RGBA then return true end
  end
  return false
end

--- One palette and an ordered dither, so that what stands still does not shimmer.
function RUNS.gif(self, frames, folder, first, last)
  -- ffmpeg never wipes a frame that has no clear pixel, and it would show through all that follow.
  local corner = has_alpha(folder, first, last) and CLEAR_CORNER or ""
  if self.fps > GIF_MOST_FPS then frames = frames .. ",fps=" .. GIF_MOST_FPS end
  return {
    { "-vf", frames .. ",palettegen", "-update", "1", PALETTE },
    { "-i", PALETTE, "-lavfi", frames .. corner .. "[v];[v][1]paletteuse=dither=bayer:bayer_scale=4",
      "-loop", self.once and "-1" or "0", "-f", "gif", DRAFT },
  }
end

--- Most players need 4:2:0, and so even sides, and guess wrongly at colours unless they are told.
--- From version 7.1, ffmpeg takes the primaries and the transfer function from the frames.
function RUNS.mp4(_, frames)
  local filters = frames .. ",format=gbrap,premultiply=inplace=1" .. EVEN_SIDES
    .. ",scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp,format=yuv420p"
    .. ",setparams=color_primaries=bt709:color_trc=iec61966-2-1"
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

local function folder_of(path)
  return (core.real_path(path) or path) .. ".frames"
end

--- Where a video's frames are kept until it is made, for `frame_names.of`.
---@param path string
---@return string
function Video.frame_pattern(path)
  return folder_of(path) .. "/####.png"
end

--- Where to save a frame that need not outlast this run.
---@param frame integer
---@return string
function Video:scratch_path(frame)
  return frame_path(self.scratch, frame)
end

--- Gives false if it was stopped.
local function make_draft(self, folder, first, last)
  local names = folder == self.scratch and "%04d.png" or "../%04d.png"
  -- ffmpeg would start its filters afresh wherever one picture has alpha and the next has none.
  local input = { "ffmpeg", "-nostdin", "-v", "error", "-xerror", "-y", "-reinit_filter", "0",
    "-framerate", ("%.9g"):format(self.fps), "-start_number", tostring(first), "-i", names }
  local frames = ("scale,format=rgba,trim=end_frame=%d"):format(last - first + 1)
  for _, run in ipairs(RUNS[self.format](self, frames, folder, first, last)) do
    local words = table.move(run, 1, #run, #input + 1, { table.unpack(input) })
    local status, said = core.run_program(words, self.scratch, self.keep_going)
    if not self.keep_going() then return false end
    if not status then check.raise("%s needs ffmpeg, which cannot be started: %s", self.path, said) end
    if status ~= 0 then
      local reason = said:match("[^\r\n]+") or ("it ended with status %d"):format(status)
      check.raise("ffmpeg could not make %s: %s", self.path, (reason:gsub("%c", " ")))
    end
  end
  return files.exists(self.scratch .. "/" .. DRAFT) or check.raise("ffmpeg did not make %s", self.path)
end

local function empty_scratch(self)
  for _, name in ipairs(core.list_folder(self.scratch)) do
    local is_ours = name == PALETTE or name == DRAFT or name:find("^%d+%.png$")
    if is_ours then os.remove(self.scratch .. "/" .. name) end
  end
end

--- Leaves the folder only if there is something in it.
function Video:__close()
  empty_scratch(self)
  os.remove(self.scratch)
  os.remove(self.folder .. "/") -- the slash spares a link to a folder
end

--- Makes the folders. Close the result after use.
---@param path string
---@param options { fps: number, once?: boolean, keep_going: fun(): boolean }
---@return luar.Video
function Video.new(path, options)
  core.check_output_path(path)
  local folder = folder_of(path)
  for _, needed in ipairs{ folder, folder .. SCRATCH } do
    local made, problem = core.make_folder(needed)
    if not made then check.raise("cannot write %s", problem) end
  end
  local self = setmetatable({
    path = path, folder = folder, scratch = folder .. SCRATCH,
    format = format_of(path), fps = options.fps, once = options.once, keep_going = options.keep_going,
  }, Video)
  empty_scratch(self)
  return self
end

--- Makes a tiny video, to find a missing or unfit ffmpeg before there is any work to lose.
function Video:check_encoder()
  assert(image.decode("P6 2 2 255\n" .. ("\0"):rep(12))):save(self:scratch_path(0))
  make_draft(setmetatable({ fps = 25 }, { __index = self }), self.scratch, 0, 0)
  empty_scratch(self)
end

--- Makes the video and puts it in place. Gives false if it was stopped.
---@param folder string with the frames: `folder` or `scratch`
---@param first integer
---@param last integer
---@return boolean
function Video:encode(folder, first, last)
  -- ffmpeg reads on past the last frame, and fails if what it finds there is damaged.
  if files.exists(frame_path(folder, last + 1)) then
    for frame = first, last do core.copy_file(frame_path(folder, frame), self:scratch_path(frame)) end
    folder = self.scratch
  end
  if not make_draft(self, folder, first, last) then return false end
  core.copy_file(self.scratch .. "/" .. DRAFT, self.path)
  return true
end

return Video
