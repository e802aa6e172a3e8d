local assert = require "luassert"
local shell = require "spec.support.shell"

describe("luar completion", function()
  local function bash_offers(line)
    local folder <close> = shell.folder()
    folder:write("try", ([[
      eval "$(%s completion bash)"
      COMP_WORDS=(%s)
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _luar; echo "${COMPREPLY[*]}"]]):format(shell.luar, line))
    return folder:run("bash try").out
  end

  it("completes commands, their options, and the words that those take", function()
    assert.are.equal("tictactoe\n", bash_offers("luar ti"))
    assert.are.equal("--transparent\n", bash_offers("luar render a.lua --tra"))
    assert.are.equal("\n", bash_offers("luar walk --tra"))
    assert.are.equal("whitted\n", bash_offers("luar render --mode w"))
    assert.are.equal("normal\n", bash_offers("luar render --passes n"))
    assert.are.equal("z\n", bash_offers("luar view --up z"))
    assert.are.equal("\n", bash_offers("luar render --size t"))
    assert.are.equal("try\n", bash_offers("luar render -o t"))
  end)

  it("has scripts for zsh and fish", function()
    assert.matches("^#compdef luar\n.*%-%-tone%-map%[", shell.output(shell.luar .. " completion zsh"))
    assert.matches("tone%-map %-xa 'none filmic raw'", shell.output(shell.luar .. " completion fish"))
  end)
end)

describe("the manual page", function()
  it("has every command and option that --help has", function()
    local page = shell.output(shell.luar .. " run scripts/package/manual_page.lua"):gsub("\\%-", "-")
    local commands = shell.output(shell.luar .. " --help"):match("Commands:(.-)\n\n")
    assert.matches("render", commands)
    for command in commands:gmatch("\n   (%l+)") do
      local section = assert(page:match("%.SS luar " .. command .. "\n(.-)\n%.S[SH]"), command)
      local help = shell.output(("%s %s --help"):format(shell.luar, command)):gsub("%-%-help", "")
      for option in help:gmatch("%-%-[%l-]+") do assert.matches(option, section, 1, true) end
    end
  end)
end)
