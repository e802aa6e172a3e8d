--- Runs programs in scratch folders, as a user would.
local shell = {}

function shell.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

--- What a command prints, without the last line end.
function shell.output(command)
  local pipe <close> = assert(io.popen(command))
  return (pipe:read("a"):gsub("\n$", ""))
end

--- The whole file, or nil.
function shell.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a")
end

shell.root = shell.output("pwd")
shell.build = shell.output("cd " .. shell.quote(os.getenv("LUAR_BUILD") or "build") .. " && pwd")
shell.luar = shell.quote(shell.build .. "/luar")

local Folder = {}
Folder.__index = Folder

--- An empty folder that is deleted when closed.
function shell.folder()
  local base = shell.output("mktemp -d")
  assert(os.execute("mkdir " .. shell.quote(base .. "/work")))
  return setmetatable({ base = base, path = base .. "/work" }, Folder)
end

function Folder:close()
  os.execute("rm -rf " .. shell.quote(self.base))
end
Folder.__close = Folder.close

--- Gives the file's full path.
function Folder:write(name, text)
  local path = self.path .. "/" .. name
  if name:find("/") then assert(os.execute("mkdir -p " .. shell.quote(path:match("^.*/")))) end
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

function Folder:read(name)
  return shell.read(self.path .. "/" .. name)
end

function Folder:list()
  return (shell.output("ls -A " .. shell.quote(self.path)):gsub("\n", " "))
end

--- Runs a shell command here, and gives { status, out, err }.
function Folder:run(command)
  local script = ("cd %s && { %s\n} </dev/null >../out 2>../err"):format(shell.quote(self.path), command)
  local _, _, status = os.execute(script)
  return { status = status, out = self:read("../out"), err = self:read("../err") }
end

function Folder:luar(words)
  local command = shell.luar
  for _, word in ipairs(words) do command = command .. " " .. shell.quote(word) end
  return self:run(command)
end

return shell
