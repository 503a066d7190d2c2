#!/bin/sh
# after.sh COMMAND...: runs the guard's hook after a call, unless it is certain that no call of this conversation awaits
# a look. src/hosts/hooks/awaited.ts keeps the folder: one file a call, named CONVERSATION+REST.
case ${XDG_STATE_HOME-} in
  /*) folder=$XDG_STATE_HOME/vcs-steering/awaited ;;
  *) folder=${HOME-}/.local/state/vcs-steering/awaited ;;
esac
[ -r "$folder" ] && [ -w "$folder" ] && [ -x "$folder" ] || exec "$@"

unset payload
for marker in "$folder"/*; do
  # With no match, the pattern is left as it is. The input is read all the same, or the host's write may fail.
  if [ "$marker" = "$folder/*" ]; then
    { cat <&3 & } 3<&0 >/dev/null 2>&1
    exit
  fi
  payload=${payload-$(cat)}
  name=${marker##*/}
  case $payload in *"${name%%+*}"*)
    # The variable spares the launcher a try of the screen.
    printf %s "$payload" | VCS_STEERING_LOOK_DUE=1 "$@"
    exit
  esac
done
