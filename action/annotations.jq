# Turns summary.json into workflow commands. $failure is the level for what fails the gate.

def as_message: gsub("%"; "%25") | gsub("\r"; "%0D") | gsub("\n"; "%0A");
def as_property: as_message | gsub(":"; "%3A") | gsub(","; "%2C");

def place:
  if .file == "" then "" else "file=\(.file | as_property)," end
  + if .file == "" or .line == 0 then "" else "line=\(.line)," end;

# GitHub shows ten of each level from one action. Later steps need up to one more.
.annotations
| map(if .level == "error" then .level = $failure else . end)
| group_by(.level)[][:9][]
| "::\(.level) \(place)title=\("grindgate: " + .title | as_property)::\(.message | as_message)"
