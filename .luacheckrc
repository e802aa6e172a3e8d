std = "lua54"
max_line_length = 110
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["assets/project/spec"] = { std = "+busted" }
files["lua/types"] = { unused = false }
