--- A real terminal: a shell in a tmux server of its own, in a scratch folder.
local live = require "spec.support.app_helpers"
local shell = require "spec.support.shell"

local Tmux = {}
Tmux.__index = Tmux

function Tmux.open(columns, rows)
  local self = setmetatable({ folder = shell.folder() }, Tmux)
  self:run("-f", "/dev/null", "-u", "new-session", "-d", "-x", columns or 100, "-y", rows or 30,
    "-c", self.folder.path,
    "env -u DISPLAY -u WAYLAND_DISPLAY COLORTERM=truecolor PS1='$ ' HISTFILE= bash --norc --noediting")
  return self
end

function Tmux:run(...)
  local command = "LC_ALL=C.UTF-8 tmux -S " .. shell.quote(self.folder.base .. "/socket")
  for _, word in ipairs{ ... } do command = command .. " " .. shell.quote(word) end
  return shell.output(command)
end

function Tmux:format(format)
  return self:run("display", "-p", format)
end

function Tmux:keys(...)
  self:run("send-keys", ...)
end

--- The screen as plain text, and again with the control sequences that colour it.
function Tmux:screen()
  return self:run("capture-pane", "-p", "-J", ";", "capture-pane", "-p", "-e", "-J")
end

function Tmux:await(text)
  local found, problem = pcall(live.eventually, text, function() return self:screen():find(text, 1, true) end)
  assert(found, found or problem .. "\n" .. self:run("capture-pane", "-p"))
end

--- Starts luar, whose process number `signal` then knows.
function Tmux:luar(words)
  local start = shell.quote('echo $$ >../pid; exec "$@"')
  self:keys(("ulimit -c 0; stty -g >../before; sh -c %s - %s %s"):format(start, shell.luar, words), "Enter")
end

function Tmux:signal(name)
  assert(os.execute(("kill -%s %d"):format(name, self.folder:read("../pid"))))
end

--- Waits for the shell to have the terminal again. Gives luar's status, and whether all is as it was.
function Tmux:await_shell()
  live.eventually("the main screen", function() return self:format("#{alternate_on}") == "0" end)
  local status = live.eventually("the shell", function()
    self:keys("status=${status:-$?}; stty -g >../after; echo $status >../status", "Enter")
    return tonumber(self.folder:read("../status") or "")
  end)
  local modes = self:format("#{cursor_flag}#{wrap_flag} #{mouse_any_flag}#{mouse_sgr_flag}#{keypad_flag}")
  return status, modes == "11 000" and live.eventually("the settings", function()
    return self.folder:read("../after") == self.folder:read("../before")
  end)
end

function Tmux:__close()
  self:run("kill-server")
  self.folder:close()
end

return Tmux
